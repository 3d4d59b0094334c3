import {
  catchError,
  concatMap,
  defer,
  EMPTY,
  type MonoTypeOperatorFunction,
  type Observable,
  repeat,
  type SchedulerLike,
  takeWhile,
  tap,
  timer,
} from "rxjs";
import { isEvent, type MimoSignal } from "./signals.js";

/** The pause doubles from the first to the second. A connection that lasted the third starts it anew. */
const BACK_OFF = { leastMs: 250, mostMs: 30_000, stableMs: 10_000 };

/** Subscribes again, after a pause, whenever the stream is closed, ends or fails. */
export function reconnecting(clock: SchedulerLike, limits = BACK_OFF): MonoTypeOperatorFunction<MimoSignal> {
  return (source) =>
    defer(() => {
      let failures = 0;
      let triedAt = 0;
      const pause = (): Observable<unknown> => {
        if (clock.now() - triedAt >= limits.stableMs) failures = 0;
        return timer(Math.min(limits.mostMs, limits.leastMs * 2 ** failures++), clock);
      };
      return defer(() => {
        triedAt = clock.now();
        return source;
      }).pipe(
        takeWhile((signal) => !isEvent(signal, "closed"), true),
        catchError(() => EMPTY),
        repeat({ delay: pause }),
      );
    });
}

/** When each session was last heard, and why that ended. */
export type Silences = Map<string, { since: number; cause: string }>;

/** MiMo replays nothing. So a connection to a session that had one before says, in a `gap` event, how long it had none. */
export function markGaps(
  session: string,
  silences: Silences,
  clock: SchedulerLike,
): MonoTypeOperatorFunction<MimoSignal> {
  return (source) =>
    defer(() => {
      let live = false;
      let cause = "not_followed";
      const because = (why: string) => (): void => {
        if (cause !== "closed") cause = why;
      };
      const withGap = (signal: MimoSignal): MimoSignal[] => {
        if (isEvent(signal, "closed")) cause = "closed";
        // `meta` and `closed` also come for a session that MiMo doesn't know.
        if (live || signal.kind !== "event" || isEvent(signal, "meta", "closed")) return [signal];
        live = true;
        const silence = silences.get(session);
        if (!silence) return [signal];
        const data = { seconds: (clock.now() - silence.since) / 1000, cause: silence.cause };
        return [{ kind: "event", type: "gap", data }, signal];
      };
      return source.pipe(
        concatMap(withGap),
        tap({
          error: because("connection_lost"),
          complete: because("connection_lost"),
          finalize: () => live && silences.set(session, { since: clock.now(), cause }),
        }),
      );
    });
}
