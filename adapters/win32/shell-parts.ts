/** The windows of Windows' shell. They go by class and program, since their titles are missing or translated. */
import { childOf, classOf, frameRect, isShown, pidOf, windowsOfClass } from "./hwnd.js";
import { executableOf } from "./processes.js";
import { MIN_THICKNESS } from "./window-kind.js";

export const CORE_WINDOW = "Windows.UI.Core.CoreWindow";
/** It draws toasts and the notification centre. */
export const TOAST_HOST = /\\ShellExperienceHost\.exe$/i;
const START_HOST = /\\StartMenuExperienceHost\.exe$/i;
const SEARCH_HOST = /\\Search(Host|App|UI)\.exe$/i;
/** The tray's hidden icons, in Windows 10 and in Windows 11. */
const OVERFLOWS = ["NotifyIconOverflowWindow", "TopLevelWindowForOverflowXamlIsland"];

/** Each is 0 or empty while it doesn't show. */
export interface ShellParts {
  /** That of the primary monitor comes first. */
  taskbars: number[];
  desktop: number;
  overflow: number;
  start: number;
  toasts: number[];
}

function isDrawn(hwnd: number): boolean {
  const { width, height } = frameRect(hwnd);
  return isShown(hwnd) && Math.min(width, height) >= MIN_THICKNESS;
}

const drawn = (...classes: string[]): number[] => classes.flatMap(windowsOfClass).filter(isDrawn);

function isOf(host: RegExp, hwnd: number): boolean {
  return classOf(hwnd) === CORE_WINDOW && host.test(executableOf(pidOf(hwnd)) ?? "");
}

/** `front` is the foreground window. While Start is open that may be the search's, which draws nothing yet. */
export function shellParts(front: number): ShellParts {
  const modern = drawn(CORE_WINDOW);
  const mayBeStart = isOf(START_HOST, front) || isOf(SEARCH_HOST, front);
  return {
    taskbars: drawn("Shell_TrayWnd", "Shell_SecondaryTrayWnd"),
    // The icons move to a WorkerW once the wallpaper has been animated.
    desktop: drawn("Progman", "WorkerW").find((hwnd) => childOf(hwnd, "SHELLDLL_DefView")) ?? 0,
    overflow: drawn(...OVERFLOWS)[0] ?? 0,
    start: (mayBeStart && modern.find((hwnd) => isOf(START_HOST, hwnd))) || 0,
    // With the keyboard it is the notification centre or a flyout, and a window like any other.
    toasts: modern.filter((hwnd) => hwnd !== front && isOf(TOAST_HOST, hwnd)),
  };
}
