import type { Observable } from "rxjs";
import type { Point, Rect } from "../model.js";

export interface WindowInfo {
  /** The number of the X window, or the HWND, in decimal. */
  id: string;
  title: string;
  /** The application's short name, such as `mousepad`: no folder, no `.exe`. */
  app: string;
  /** The id of its process, or 0 if that is not known. */
  pid: number;
  exe?: string;
  /** WM_CLASS's class, or the Win32 class name. */
  className: string;
  /** The visible frame, decorations included, shadows not. */
  rect: Rect;
  /** The area that the application draws: the X window itself, or the Win32 client area. */
  client: Rect;
  /** `popup`: an open menu or drop-down list, which never becomes the active window. `shell`: see `WindowList.shell`. */
  kind: "normal" | "dialog" | "popup" | "shell";
  owner?: string;
  /** It keeps input from its owner. */
  modal: boolean;
  minimized: boolean;
  maximized: boolean;
  /** It lies on another workspace. */
  away?: true;
  /** It is a splash screen, or looks like one. */
  splash?: true;
  /** Its toolkit marks it as an open or save dialog. Not every one does. */
  choosesFile?: true;
  /** It shows a desktop notification. */
  notification?: true;
  /**
   * A Wayland window, whose toolkit knows places only within it. `frame`: its root element, if that is how it was found.
   * `surface`: all that it draws, shadows included, if the compositor tells that.
   */
  wayland?: { frame?: string; surface?: Rect };
  /** Xwayland has this many pixels for one of the screen's, where that is more than one. The rectangles here are the screen's. */
  density?: number;
  /** Why real input can't reach this window, though it may reach others, as a clause. */
  lacksRealInput?: string;
  /** The isolated desktop that it is on. The watcher adds this. */
  desktop?: string;
}

export type UnlistedWindow = WindowInfo & { hidden: boolean };

export interface WindowList {
  /** Topmost first. No panels, docks, tooltips or desktop backgrounds. */
  windows: WindowInfo[];
  active: string | null;
  /** The taskbar and the like, under fixed titles. They are reached only by name, and their coming and going is no news. */
  shell?: WindowInfo[];
  /** The one of those that has the keyboard. No window is `active` then. */
  activeShell?: string;
}

export interface Monitor {
  rect: Rect;
  primary: boolean;
  /** The display's scaling as a factor, so 1.5 at 150 %. */
  scale: number;
}

/** What a Wayland compositor may withhold. */
export const ABILITIES = [
  "geometry",
  "pointer",
  "keyboard",
  "capture",
  "covered_capture",
  "clipboard",
  "abort_corner",
  "xwayland",
] as const;
export type Ability = (typeof ABILITIES)[number];

export interface CompositorInfo {
  name: string;
  /** With the cause and what to do instead. */
  lacks: Partial<Record<Ability, string>>;
  /** Its pictures show notifications, menus and tooltips, and it lists none of them. */
  listsOnlyWindows?: true;
}

/** A method given a window that is gone rejects as `stale`. Those that change one only ask: callers confirm. */
export interface Windows {
  /** The list at subscription and after each change, from OS events. A burst is coalesced. */
  readonly list$: Observable<WindowList>;
  /** Asks the system for its windows now, rather than wait for an event. */
  list(signal: AbortSignal): Promise<WindowList>;
  /** The top-level windows that `list` leaves out. On X11, only those that `setFlag` has hidden. */
  unlisted(signal: AbortSignal): Promise<UnlistedWindow[]>;
  /** What is drawn though `list` leaves it out: tool windows, tray pop-ups, tooltips, panels. No desktop background. */
  accessories(signal: AbortSignal): Promise<WindowInfo[]>;
  monitors(signal: AbortSignal): Promise<Monitor[]>;
  /** The top-level window, listed or not, that a click there would reach. */
  windowAt(point: Point, signal: AbortSignal): Promise<string | null>;
  /** Restores, raises and focuses it, once. */
  activate(id: string, signal: AbortSignal): Promise<void>;
  /** Moves and resizes the window, so that its `WindowInfo.rect` becomes `rect`. */
  setRect(id: string, rect: Rect, signal: AbortSignal): Promise<void>;
  setState(id: string, state: "minimized" | "maximized" | "normal", signal: AbortSignal): Promise<void>;
  setFlag(id: string, flag: "visible" | "enabled", on: boolean, signal: AbortSignal): Promise<void>;
  /** Asks the window to close, as its close button does. */
  close(id: string, signal: AbortSignal): Promise<void>;
  /** Resolves when its UI thread has answered (at once where it can't be asked); else `unresponsive`. */
  ping(id: string, signal: AbortSignal): Promise<void>;
  /** Only the backend `wayland` has it. */
  compositor?(signal: AbortSignal): Promise<CompositorInfo>;
  /** The process's parent, grandparent and so on, and then any terminal that shows one of them without having started it. */
  ancestors(pid: number, signal: AbortSignal): Promise<number[]>;
}
