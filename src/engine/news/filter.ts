import { type Event, windowOf } from "../../../streams/model.js";
import { fold } from "../../../streams/text.js";
import type { Call } from "../call/call.js";
import { MAIN } from "../desktops/desktops.js";
import { ignoresEvent } from "../windows/look.js";
import { matchFolded } from "../windows/names.js";
import { windowsNamed } from "../windows/naming.js";
import { on } from "../windows/routing.js";

/** Titles change and windows close, so an event is matched by what it says, and by the windows that match now. */
export function eventFilter(call: Call, name: string | undefined): (event: Event) => boolean {
  const wanted = fold(name ?? "");
  return (each) => {
    if (ignoresEvent(call, each)) return false;
    if (name === undefined) return true;
    const own = windowOf(each);
    if (!own) return false;
    const { id, title, app, desktop = MAIN } = own;
    const there = on(call, call.core.desktops.named(desktop) ?? call.desktop);
    const owner = there.desktop.watcher.window(id)?.owner;
    return (
      id === name.trim() ||
      [title, app].some((text) => matchFolded(fold(text), wanted) > 0) ||
      windowsNamed(there, name).some((window) => window.id === id || window.id === owner)
    );
  };
}
