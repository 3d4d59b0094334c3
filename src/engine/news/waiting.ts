/** Waiting for the journal to have news, while the windows in question are kept up to date. */
import { filter, map, merge, timer } from "rxjs";
import type { Event } from "../../../streams/model.js";
import { first, inTime, sleep } from "../../../streams/wait.js";
import type { Call } from "../call/call.js";
import { HINTS_ONLY, ON_READ, slackAt, WHILE_WAITING } from "../windows/look.js";
import { ignores, windowsNamed } from "../windows/naming.js";
import { everywhere } from "../windows/routing.js";

/** How long an answer waits for a window that has just opened to show its content, or for a slow application. */
const CATCH_UP_MS = 1500;
const MAX_NAMED_WINDOWS = 4;
/** After an event that was no news, such as a tick, the next look waits this long. */
const REST_MS = 100;

export interface Wait {
  window: string | undefined;
  timeoutMs: number;
  needsMirrors: boolean;
  /** Whether an event may be news. */
  accept(event: Event): boolean;
  hasNews(): boolean;
}

/** Reads what the watched windows have announced, and re-checks those whose last scan is older than `maxAgeMs`. */
async function catchUp(call: Call, name: string | undefined, maxAgeMs: number): Promise<void> {
  const mirrors = everywhere(call).flatMap((there) => {
    const { watcher } = there.desktop;
    const windows =
      name === undefined
        ? [watcher.window(watcher.list.active)]
        : windowsNamed(there, name).slice(0, MAX_NAMED_WINDOWS);
    return windows.flatMap((window) => (window && !ignores(call, window) ? [watcher.mirrors.use(window)] : []));
  });
  await briefly(call, (signal) => mirrors.map((mirror) => mirror.refresh({ maxAgeMs }, signal)));
}

async function briefly(call: Call, start: (signal: AbortSignal) => Promise<void>[]): Promise<void> {
  await inTime(CATCH_UP_MS, call.core.clock, call.signal, (signal) => Promise.all(start(signal)));
}

export async function waitForNews(
  call: Call,
  { window, timeoutMs, needsMirrors, accept, hasNews }: Wait,
): Promise<void> {
  const { journal, clock, desktops } = call.core;
  const started = clock.now();
  const left = (): number => started + timeoutMs - clock.now();
  // Changes that raise no event are looked for less and less often.
  const pause = (): number => WHILE_WAITING.maxAgeMs * slackAt(clock.now() - started);
  const arrival = journal.events$.pipe(filter(accept));
  for (let maxAgeMs = ON_READ.maxAgeMs; !hasNews(); maxAgeMs = pause()) {
    if (needsMirrors) {
      const checked = catchUp(call, window, maxAgeMs);
      await first(timeoutMs > 0 ? merge(checked, arrival) : checked, call.signal);
    }
    if (left() <= 0 || hasNews()) break;
    const silence = timer(needsMirrors ? Math.min(left(), pause()) : left(), clock).pipe(map(() => null));
    if (!(await first(merge(arrival, silence), call.signal))) continue;
    if (hasNews()) break;
    await sleep(Math.min(REST_MS, Math.max(0, left())), clock, call.signal);
  }
  const arriving = needsMirrors
    ? desktops.all.flatMap(({ watcher }) => watcher.mirrors.all).filter((mirror) => mirror.arriving)
    : [];
  if (arriving.length > 0) await briefly(call, (signal) => arriving.map((mirror) => mirror.ready(HINTS_ONLY, signal)));
}
