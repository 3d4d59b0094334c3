import {
  defer,
  filter,
  mergeMap,
  type Observable,
  type OperatorFunction,
  pairwise,
  pipe,
  type SchedulerLike,
} from "rxjs";
import { conflateStates } from "./conflate-states.js";
import type { Meter } from "./counters.js";
import { sameRect } from "./geometry.js";
import type { EventBody, Window } from "./model.js";
import type { WindowInfo, WindowList } from "./ports.js";

/** A window that is being dragged, or counts in its title, is reported this often at most. */
const FLOOD_MS = 250;

export function toWindow({ id, title, app, pid, rect, minimized, desktop }: WindowInfo, active: string | null): Window {
  return { id, title, app, pid, rect, active: id === active, minimized, ...(desktop && { desktop }) };
}

/** The windows and the parts of the shell. */
export function withShell({ windows, shell = [] }: WindowList): WindowInfo[] {
  return [...windows, ...shell];
}

/** The window or the part of the shell that has the keyboard. */
export function frontOf({ active, activeShell }: WindowList): string | null {
  return active ?? activeShell ?? null;
}

/** What tells two lists apart. Popups are left out: their content is reported, as `ui`, where they have any. */
export function diffWindows(before: WindowList, after: WindowList): EventBody[] {
  const real = (list: WindowList): Map<string, WindowInfo> =>
    new Map(list.windows.filter(({ kind }) => kind !== "popup").map((window) => [window.id, window]));
  const [old, now] = [real(before), real(after)];
  const events: EventBody[] = [];
  const report = (op: "opened" | "closed" | "changed", window: WindowInfo): void => {
    events.push({ kind: "window", op, window: toWindow(window, after.active) });
  };
  for (const window of old.values()) if (!now.has(window.id)) report("closed", window);
  for (const window of now.values()) {
    const was = old.get(window.id);
    if (!was) report("opened", window);
    else if (was.title !== window.title || was.minimized !== window.minimized || !sameRect(was.rect, window.rect)) {
      report("changed", window);
    }
  }
  return events;
}

/** An ignored window has no events, so the one that loses the focus to it is told as changed, and no longer active. */
export function leavingEvents(ignores: (window: WindowInfo) => boolean): OperatorFunction<WindowList, EventBody> {
  const activeIn = ({ windows, active }: WindowList): WindowInfo | undefined => windows.find(({ id }) => id === active);
  return pipe(
    filter((list) => activeIn(list) !== undefined),
    pairwise(),
    mergeMap(([before, after]): EventBody[] => {
      const left = after.windows.find(({ id }) => id === before.active);
      if (!left || ignores(left) || !ignores(activeIn(after) as WindowInfo)) return [];
      return [{ kind: "window", op: "changed", window: toWindow(left, after.active) }];
    }),
  );
}

/** The window stream. The first list is the starting point, not news. */
export function windowEvents(
  clock: SchedulerLike,
  meter: Meter,
  flush$?: Observable<unknown>,
): OperatorFunction<WindowList, EventBody> {
  return (lists) =>
    defer(() => {
      let members = "";
      const isNews = ({ windows }: WindowList): boolean => {
        const before = members;
        members = String(windows.map(({ id }) => id).sort());
        return members !== before;
      };
      return lists.pipe(
        conflateStates({ ms: FLOOD_MS, clock, isNews, flush$, meter }),
        pairwise(),
        mergeMap(([before, after]) => diffWindows(before, after)),
      );
    });
}
