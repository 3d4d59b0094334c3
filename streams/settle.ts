import {
  map,
  merge,
  type Observable,
  type SchedulerLike,
  startWith,
  switchMap,
  type TimestampProvider,
  take,
  timer,
} from "rxjs";
import type { Change } from "./model.js";
import { Recent } from "./recent.js";

export interface SettleOptions {
  quietMs: number;
  /** How long a silence must last if nothing has changed yet. */
  firstMs: number;
  capMs: number;
  clock: SchedulerLike;
}

/** Emits true once `changes` has been silent for `quietMs`, or false at `capMs`. */
export function settle(
  changes: Observable<unknown>,
  { quietMs, firstMs, capMs, clock }: SettleOptions,
): Observable<boolean> {
  const quiet = changes.pipe(
    map(() => quietMs),
    startWith(firstMs),
    switchMap((ms) => timer(ms, clock)),
  );
  return merge(quiet.pipe(map(() => true)), timer(capMs, clock).pipe(map(() => false))).pipe(take(1));
}

/** Changes no further apart than this belong to one run. */
const RUN_GAP_MS = 1500;
/** A change this soon after our input is taken for its effect. */
const PROVOKED_MS = 500;
const MAX_RUNS = 2000;

/** An element's own changes count for it; children that come, go or move count for their parent. */
export function subjectOf(window: string, change: Change): string {
  return change.op === "changed" && change.index === undefined ? change.ref : `${change.parent ?? window}/`;
}

/** Learns which elements change by themselves (clocks, progress bars, logs), so that no action waits for them. */
export class Restless {
  private readonly runs = new Recent<string, { unprovoked: number; lastAt: number }>(MAX_RUNS);
  private provokedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly clock: TimestampProvider) {}

  /** Notes that our input has just been delivered. */
  provoke(): void {
    this.provokedAt = this.clock.now();
  }

  note(subjects: Iterable<string>): void {
    const now = this.clock.now();
    for (const subject of new Set(subjects)) {
      const run = this.runs.get(subject);
      const earlier = run && now - run.lastAt <= RUN_GAP_MS ? run.unprovoked : 0;
      this.runs.set(subject, { unprovoked: earlier + (now - this.provokedAt > PROVOKED_MS ? 1 : 0), lastAt: now });
    }
  }

  current(): Set<string> {
    const since = this.clock.now() - RUN_GAP_MS;
    return new Set([...this.runs].filter(([, run]) => run.unprovoked >= 2 && run.lastAt >= since).map(([key]) => key));
  }
}
