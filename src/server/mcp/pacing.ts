import { map, type Observable, type SchedulerLike, startWith, switchMap, timer } from "rxjs";
import { backpressure, coalesce } from "../../../streams/bounded.js";
import type { Meter } from "../../../streams/counters.js";

const PROGRESS_MS = 250;
const HEARTBEAT_MS = 2000;

/** A call's progress messages, rate-limited. The last is repeated while it is silent, since some hosts time out. */
export function paceProgress(messages: Observable<string>, clock: SchedulerLike, meter: Meter): Observable<string> {
  return messages.pipe(
    coalesce({ ms: PROGRESS_MS, max: 1, key: () => "latest", clock, meter }),
    startWith([]),
    switchMap((latest: string[]) =>
      timer(HEARTBEAT_MS, HEARTBEAT_MS, clock).pipe(
        map(() => latest[0] ?? "Still working."),
        startWith(...latest),
      ),
    ),
  );
}

/** Sends one notice at a time. While the client is not reading, only the latest waits. */
export function sendLatest<T>(
  notices: Observable<T>,
  send: (notice: T) => Promise<void>,
  meter: Meter,
): Observable<void> {
  return notices.pipe(backpressure(send, { max: 1, key: () => "latest", meter }));
}
