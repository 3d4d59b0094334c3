/** How a session's stream joins the journal. */
import {
  concatMap,
  connect,
  defer,
  EMPTY,
  endWith,
  filter,
  finalize,
  ignoreElements,
  type MonoTypeOperatorFunction,
  mergeWith,
  type Observable,
  type OperatorFunction,
  type SchedulerLike,
  Subject,
  takeUntil,
  tap,
  throttleTime,
} from "rxjs";
import { Backlog } from "../bounded.js";
import type { Meter } from "../counters.js";
import type { Journal } from "../journal.js";
import { cut } from "../text.js";
import { isControl, type MimoEvent, type MimoSignal } from "./signals.js";

const QUEUE_EVENTS = 200;
const DRAIN_MS = 250;
/** In the journal: each string of an event's data, and the JSON of all of it. */
const STRING_CHARS = 2000;
const DATA_CHARS = 8000;

export interface ThinOptions {
  clock: SchedulerLike;
  /** Every frame received is `produced`, the unreadable ones too. */
  meter: Meter;
  max?: number;
  ms?: number;
  /** When this emits, what is held is sent at once. */
  flush$?: Observable<unknown>;
  /** An event is gone, and no later one stands for it. */
  onLoss?(why: string): void;
}

/**
 * The first event of a burst at once, then what is held every `ms` and at the end. A `busy` that only repeats is
 * dropped, a `text-partial` replaces the one before it, and overflow drops the oldest that is no control event.
 */
export function thin(options: ThinOptions): OperatorFunction<MimoSignal, MimoEvent> {
  const { clock, meter, max = QUEUE_EVENTS, ms = DRAIN_MS, flush$ = EMPTY, onLoss } = options;
  return connect((signals) => {
    let busy = false;
    // Text is not conflated across a control event: each turn keeps its last words.
    let phase = 0;
    const queue = new Backlog<MimoEvent>({
      max,
      meter,
      key: ({ type }) => (type === "text-partial" ? `text ${phase}` : undefined),
      keep: ({ type }) => isControl(type),
      onDrop: (_, why) => why === "overflow" && onLoss?.(why),
    });
    const discard = (why: string): void => {
      meter.produced++;
      meter.drop(why);
      if (why !== "conflated") onLoss?.(why);
    };
    const hold = (signal: MimoSignal): void => {
      if (signal.kind === "lost") discard(signal.why);
      if (signal.kind !== "event") return;
      if (signal.type === "busy" && busy) discard("conflated");
      else queue.push(signal);
      if (signal.type === "busy") busy = true;
      if (!isControl(signal.type)) return;
      busy = false;
      phase++;
    };
    return signals.pipe(
      tap(hold),
      filter(() => queue.size > 0),
      throttleTime(ms, clock, { leading: true, trailing: true }),
      mergeWith(flush$),
      takeUntil(signals.pipe(ignoreElements(), endWith(null))),
      endWith(null),
      concatMap(() => queue.take()),
      finalize(() => queue.abandon()),
    );
  });
}

/** A cut string ends in `…`. Data that is still too long becomes `{truncated: true, preview}`. */
function bounded(data: unknown): unknown {
  const json = JSON.stringify(data, (_, value) =>
    typeof value === "string" && value.length > STRING_CHARS ? `${cut(value, STRING_CHARS)}…` : value,
  );
  return json.length <= DATA_CHARS ? JSON.parse(json) : { truncated: true, preview: cut(json, STRING_CHARS) };
}

/**
 * Passes the stream on untouched, and appends it, thinned, to the journal. However it ends, nothing stays held.
 * Losses are counted in a `dropped` event, before the next event that is appended.
 */
export function record(
  options: ThinOptions & { journal: Journal; session: string },
): MonoTypeOperatorFunction<MimoSignal> {
  const { journal, session } = options;
  return (source) =>
    defer(() => {
      const copy = new Subject<MimoSignal>();
      let losses: Record<string, number> | undefined;
      const onLoss = (why: string): void => {
        losses = { ...losses, [why]: (losses?.[why] ?? 0) + 1 };
      };
      const admitLosses = (): void => {
        if (losses) journal.append({ kind: "mimo", session, event: "dropped", data: losses });
        losses = undefined;
      };
      copy.pipe(thin({ ...options, onLoss }), finalize(admitLosses)).subscribe(({ type, data }) => {
        admitLosses();
        // A copy, since a slice of a string keeps the whole chunk that it came in alive.
        journal.append(structuredClone({ kind: "mimo", session, event: type, data: bounded(data) }));
      });
      return source.pipe(
        tap((signal) => copy.next(signal)),
        finalize(() => copy.complete()),
      );
    });
}
