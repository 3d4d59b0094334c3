/** How often a rule may fire, and when it counts as blind. */
import {
  defer,
  distinctUntilChanged,
  filter,
  type MonoTypeOperatorFunction,
  map,
  of,
  type SchedulerLike,
  skipWhile,
  switchMap,
  timer,
} from "rxjs";

const MINUTE_MS = 60_000;

export interface Pace {
  clock: SchedulerLike;
  cooldownMs: number;
  perMinute: number;
  /** How long ago a value last passed, before this subscription. */
  lastAgoMs?: number;
  /** A value was dropped: within the cool-down of the last that passed, or as one more than `perMinute`. */
  onDrop(why: "cooldown" | "runaway"): void;
}

export function paced<T>({
  clock,
  cooldownMs,
  perMinute,
  lastAgoMs = Infinity,
  onDrop,
}: Pace): MonoTypeOperatorFunction<T> {
  return (source) =>
    defer(() => {
      let passed = [clock.now() - lastAgoMs];
      const passes = (): boolean => {
        const now = clock.now();
        const recent = passed.filter((at) => now - at < MINUTE_MS);
        const isCooling = now - (passed.at(-1) ?? -Infinity) < cooldownMs;
        if (isCooling || recent.length >= perMinute) {
          onDrop(isCooling ? "cooldown" : "runaway");
          return false;
        }
        passed = [...recent, now];
        return true;
      };
      return source.pipe(filter(passes));
    });
}

/** Of the reasons why a rule can't see, gives one that has lasted `ms`, and undefined when that is over. */
export function lastingBlindness(ms: number, clock: SchedulerLike): MonoTypeOperatorFunction<string | undefined> {
  const alike = (a: string | undefined, b: string | undefined): boolean => !a === !b;
  return (source) =>
    source.pipe(
      distinctUntilChanged(alike),
      switchMap((why) => (why ? timer(ms, clock).pipe(map(() => why)) : of(undefined))),
      distinctUntilChanged(alike),
      skipWhile((why) => !why),
    );
}
