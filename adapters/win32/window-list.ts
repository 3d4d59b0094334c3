import { win32 } from "node:path";
import { BehaviorSubject, defer, filter, map, merge, mergeMap, pairwise, startWith, takeUntil } from "rxjs";
import type { Log, UnlistedWindow, WindowInfo, WindowList } from "../../streams/ports.js";
import { LiveList } from "../live-list.js";
import { C, user32 } from "./api/windows.js";
import { collectHandles } from "./ffi/bind.js";
import type { WinEvent, WinEventPump } from "./ffi/win-events.js";
import {
  classOf,
  clientRect,
  foreground,
  frameRect,
  isShown,
  pidOf,
  restoredRect,
  shownWindows,
  titleOf,
  topLevelOf,
  unghosted,
} from "./hwnd.js";
import { executableOf } from "./processes.js";
import { isBackground, kindOf } from "./window-kind.js";

const CORE_WINDOW = "Windows.UI.Core.CoreWindow";
const MAX_CORE_WINDOWS = 200;
/** It draws toasts and the notification centre. */
const TOAST_HOST = /\\ShellExperienceHost\.exe$/i;

const RANGES = [
  [C.EVENT_SYSTEM_FOREGROUND, C.EVENT_SYSTEM_FOREGROUND],
  [C.EVENT_SYSTEM_MINIMIZESTART, C.EVENT_SYSTEM_MINIMIZEEND],
  [C.EVENT_SYSTEM_DESKTOPSWITCH, C.EVENT_SYSTEM_DESKTOPSWITCH],
  [C.EVENT_OBJECT_DESTROY, C.EVENT_OBJECT_REORDER],
  [C.EVENT_OBJECT_STATECHANGE, C.EVENT_OBJECT_NAMECHANGE],
  [C.EVENT_OBJECT_CLOAKED, C.EVENT_OBJECT_UNCLOAKED],
] as const;

/** A UWP program's frame belongs to a host. The program's own window lies in it or, while minimized, beside it. */
export function programOf(hwnd: number): number {
  if (classOf(hwnd) !== "ApplicationFrameWindow") return pidOf(hwnd);
  return pidOf(
    user32.FindWindowExW(hwnd, 0, CORE_WINDOW, null) || user32.FindWindowExW(0, 0, CORE_WINDOW, titleOf(hwnd)) || hwnd,
  );
}

/** Some toolkits give every window an owner that is hidden or has no size. */
function visibleOwner(hwnd: number): number {
  const owner = topLevelOf(user32.GetWindow(hwnd, C.GW_OWNER));
  return owner && user32.IsWindowVisible(owner) && frameRect(owner).width > 0 ? owner : 0;
}

function describe(hwnd: number, active: number, otherwise?: WindowInfo["kind"]): WindowInfo | undefined {
  const [className, title, pid] = [classOf(hwnd), titleOf(hwnd), programOf(hwnd)];
  const minimized = user32.IsIconic(hwnd) !== 0;
  const rect = minimized ? restoredRect(hwnd) : frameRect(hwnd);
  const ownerHwnd = visibleOwner(hwnd);
  const ownerDisabled = ownerHwnd !== 0 && !user32.IsWindowEnabled(ownerHwnd);
  const ofActiveProgram = pid === programOf(active);
  const kind =
    kindOf({
      className,
      title,
      style: user32.GetWindowLongW(hwnd, C.GWL_STYLE),
      exStyle: user32.GetWindowLongW(hwnd, C.GWL_EXSTYLE),
      thickness: Math.min(rect.width, rect.height),
      active: hwnd === active,
      ofActiveProgram,
      owner: ownerDisabled ? "disabled" : ownerHwnd ? "enabled" : "none",
    }) ?? otherwise;
  if (!kind) return undefined;
  const owner = ownerHwnd || (kind === "popup" && ofActiveProgram ? active : 0);
  const exe = executableOf(pid);
  const info: WindowInfo = {
    id: `${hwnd}`,
    title,
    app: exe ? win32.parse(exe).name : className,
    pid,
    ...(exe && { exe }),
    className,
    rect,
    client: minimized ? rect : clientRect(hwnd),
    kind,
    ...(owner !== 0 && { owner: `${owner}` }),
    ...(className === CORE_WINDOW && TOAST_HOST.test(exe ?? "") && { notification: true }),
    modal: kind === "dialog" && ownerDisabled,
    minimized,
    maximized: user32.IsZoomed(hwnd) !== 0,
  };
  // One that went while we read it has given zeros.
  return user32.IsWindow(hwnd) ? info : undefined;
}

export function listWindows(): WindowList {
  const active = foreground();
  const shown = shownWindows().map(unghosted);
  if (!shown.includes(active) && isShown(active)) shown.unshift(active);
  const windows = [...new Set(shown)].flatMap((hwnd) => describe(hwnd, active) ?? []);
  return { windows, active: windows.find(({ id }) => id === `${active}`)?.id ?? null };
}

function unlistedAmong(handles: number[]): UnlistedWindow[] {
  const { windows, active } = listWindows();
  return handles.flatMap((hwnd) => {
    const skipped = unghosted(hwnd) !== hwnd || windows.some(({ id }) => id === `${hwnd}`);
    const info = skipped ? undefined : describe(hwnd, Number(active), "normal");
    return info ? { ...info, hidden: !isShown(hwnd) } : [];
  });
}

export function unlistedWindows(): UnlistedWindow[] {
  return unlistedAmong(collectHandles((each) => user32.EnumWindows(each, 0)));
}

/** EnumWindows leaves out the shell's own, toasts among them. */
function shownCoreWindows(): number[] {
  const found: number[] = [];
  while (found.length < MAX_CORE_WINDOWS) {
    const next = user32.FindWindowExW(0, found.at(-1) ?? 0, CORE_WINDOW, null);
    if (!next) break;
    found.push(next);
  }
  return found.filter(isShown);
}

export function accessoryWindows(): WindowInfo[] {
  const shown = new Set([...shownCoreWindows(), ...shownWindows()]);
  return unlistedAmong([...shown]).filter(({ className }) => !isBackground(className));
}

export function liveWindows(pump: WinEventPump, log: Log): LiveList {
  const listed = new BehaviorSubject<WindowInfo[]>([]);
  const read = async (): Promise<WindowList> => {
    const list = listWindows();
    listed.next(list.windows);
    return list;
  };
  // Programs keep many hidden windows, and some move or rename them all the time.
  const matters = ({ event, hwnd }: WinEvent): boolean =>
    event < C.EVENT_OBJECT_DESTROY ||
    user32.IsWindowVisible(hwnd) !== 0 ||
    listed.value.some(({ id }) => id === `${hwnd}`);
  const events$ = pump
    .events({ ranges: RANGES, topLevel: true })
    .pipe(filter(({ events, dropped }) => dropped > 0 || events.some(matters)));
  // A killed process may raise no event for its windows.
  const pids$ = listed.pipe(map((windows) => new Set(windows.map(({ pid }) => pid))));
  const exits$ = pids$.pipe(
    startWith(new Set<number>()),
    pairwise(),
    mergeMap(([before, now]) => [...now].filter((pid) => !before.has(pid))),
    mergeMap((pid) => pump.exit(pid).pipe(takeUntil(pids$.pipe(filter((pids) => !pids.has(pid)))))),
  );
  // The first reading comes before the hooks are in place.
  const hooked$ = defer(() => pump.flush());
  return new LiveList(read, merge(events$, exits$, hooked$), log);
}
