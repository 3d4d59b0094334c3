/**
 * On X11 a password prompt or an open menu grabs the keyboard, and then gets all keys, whichever window is active. The
 * server doesn't tell who has the grab. Such windows stay on top, so the topmost is taken for its holder.
 */
import { DeskError } from "../../../streams/errors.js";
import type { InputState, WindowInfo } from "../../../streams/ports.js";
import type { LookingCall } from "../call/call.js";
import { labelFor, popupsOf } from "../windows/naming.js";

/** The other program's window that would get the keys which are meant for this one, now that it is active. */
export function grabberOf({ desktop }: LookingCall, state: InputState, window: WindowInfo): WindowInfo | undefined {
  const { list } = desktop.watcher;
  // A window manager grabs the keyboard for as long as we hold a key of one of its shortcuts.
  if (!state.keyboardGrabbed || desktop.hands.keys.length > 0) return undefined;
  if (window.kind === "popup" || popupsOf(list, window).length > 0) return undefined;
  const top = list.windows.find(({ minimized, notification, away }) => !minimized && !notification && !away);
  return top?.pid === window.pid ? undefined : top;
}

export function grabbedBy(call: LookingCall, grabber: WindowInfo): DeskError {
  const message = `${labelFor(call, grabber)} holds the keyboard, and would get the keys. Answer or close it first.`;
  return new DeskError("blocked", message);
}
