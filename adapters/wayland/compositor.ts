/** What Wayland leaves to each compositor: telling of windows, arranging them, and picturing the screen. */
import { firstValueFrom, from, type Observable, throwError, timeout } from "rxjs";
import { DeskError } from "../../streams/errors.js";
import type { Point, Rect } from "../../streams/model.js";
import type { Monitor, WindowInfo } from "../../streams/ports.js";

const ANSWER_MS = 5000;

/** A window as its compositor tells of it. */
export interface Toplevel
  extends Pick<WindowInfo, "title" | "className" | "pid" | "rect" | "client" | "minimized" | "maximized"> {
  /** The compositor's own name for it. */
  key: string;
  active: boolean;
  /** On the screen, unless something covers it: not minimized, nor on another workspace. */
  shown: boolean;
  /** The key of the window that it is a dialog of. */
  owner?: string;
  /** `furniture` (a panel, a notification) can cover a window, and is not listed. */
  kind?: "popup" | "furniture";
  notification?: true;
  /** All that its program draws, shadows included. */
  surface?: Rect;
  /** Its X window, if the compositor says that it is Xwayland's. */
  xid?: number;
}

export interface Arranging {
  activate(key: string, signal: AbortSignal): Promise<unknown>;
  setRect(key: string, rect: Rect, signal: AbortSignal): Promise<unknown>;
  setState(key: string, state: "minimized" | "maximized" | "normal", signal: AbortSignal): Promise<unknown>;
  close(key: string, signal: AbortSignal): Promise<unknown>;
}

export interface Compositor {
  name: string;
  /** Emits when the list of windows may have changed. */
  changes$: Observable<unknown>;
  /** Gives all windows, the topmost first. */
  list(): Promise<Toplevel[]>;
  /** `list` has no notifications, menus or tooltips, though pictures of the screen do. */
  listsOnlyWindows?: true;
  /** Without this, windows have a size and no place. */
  arranging?: Arranging;
  pointer?(): Promise<Point>;
  /** Where it knows more of them than Wayland tells. */
  monitors?(): Promise<Monitor[]>;
  /** The key of the window that a click there would reach. */
  keyAt?(point: Point): Promise<string | null>;
  close(): Promise<void>;
}

export function answered<T>(answer: PromiseLike<T>): Promise<T> {
  const silent = (): DeskError =>
    new DeskError("unresponsive", `The compositor has not answered in ${ANSWER_MS / 1000} s. Try again.`);
  return firstValueFrom(from(answer).pipe(timeout({ first: ANSWER_MS, with: () => throwError(silent) })));
}

export function unsupported(message: string): DeskError {
  return new DeskError("unsupported", message, { delivered: "no" });
}

export function windowClosed(): DeskError {
  return new DeskError("stale", "That window has closed. Call windows to see what is open.", { delivered: "no" });
}

export function locked(): DeskError {
  return new DeskError("blocked", "The screen is locked. The person must unlock it.", { delivered: "no" });
}
