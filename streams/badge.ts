/** The badge tells the person that an agent acts. It names the tool, and never an argument, a title or a text. */
import {
  concat,
  defer,
  distinctUntilChanged,
  filter,
  map,
  type Observable,
  type OperatorFunction,
  of,
  type SchedulerLike,
  type Subscription,
  switchMap,
  timer,
} from "rxjs";
import type { JobActivity } from "./activity.js";
import { backpressure } from "./bounded.js";
import type { Meter } from "./counters.js";
import { messageOf } from "./errors.js";
import type { Label, Log, Overlay } from "./ports.js";
import { NEVER_ABORTED } from "./wait.js";

const NAME = "badge";
const SECOND_MS = 1000;

export const BADGE_COLOURS = { running: 0x1d4ed8, done: 0x15803d, error: 0xb91c1c, waiting_for_focus: 0xb45309 };
const ENDINGS = {
  done: { words: "done", ms: 3000 },
  error: { words: "error", ms: 3000 },
  waiting_for_focus: { words: "needs you to click its window", ms: 12_000 },
};

/** What the badge shows; null for none. While it shows none, no timer runs. */
export function badgeLabels(clock: SchedulerLike): OperatorFunction<JobActivity, Label | null> {
  return (activity$) =>
    defer(() => {
      let unseen = false;
      const isShown = (activity: JobActivity): boolean => {
        if (activity.state === "running") unseen = activity.unseen === true;
        return !unseen && activity.state in BADGE_COLOURS;
      };
      const labels = ({ state, tool }: JobActivity): Observable<Label | null> => {
        const colour = BADGE_COLOURS[state as keyof typeof BADGE_COLOURS];
        const label = (words: string): Label => ({ text: `deskwatch: ${tool} ${words}`, colour, unpictured: true });
        if (state === "running") {
          return concat(of(label("0 s")), timer(SECOND_MS, SECOND_MS, clock).pipe(map((n) => label(`${n + 1} s`))));
        }
        const { words, ms } = ENDINGS[state as keyof typeof ENDINGS];
        return concat(of(label(words)), timer(ms, clock).pipe(map(() => null)));
      };
      return activity$.pipe(filter(isShown), switchMap(labels), distinctUntilChanged());
    });
}

export interface BadgeOptions {
  overlay: Overlay;
  clock: SchedulerLike;
  meter: Meter;
  log: Log;
}

/** No action waits for the overlay or hears of its failure. One that is slow skips to the latest label. */
export function showBadge(
  activity$: Observable<JobActivity>,
  { overlay, clock, meter, log }: BadgeOptions,
): Subscription {
  const draw = (label: Label | null): Promise<void> =>
    (label ? overlay.show(NAME, label, NEVER_ABORTED) : overlay.hide(NAME, NEVER_ABORTED)).catch((error) =>
      log.debug("The badge was not drawn.", { cause: messageOf(error) }),
    );
  return activity$.pipe(badgeLabels(clock), backpressure(draw, { max: 1, key: () => NAME, meter })).subscribe();
}
