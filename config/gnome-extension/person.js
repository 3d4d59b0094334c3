/** The pointer, the shortcut that cancels an action, and what little the Shell can tell of the person's input. */
import Clutter from "gi://Clutter";
import GLib from "gi://GLib";
import Meta from "gi://Meta";
import Shell from "gi://Shell";
import { until } from "./waiting.js";

/** The action that is to be cancelled may hold further modifiers down. */
const STOPS = ["", "<Shift>", "<Alt>", "<Shift><Alt>"].map((held) => `${held}<Control><Super>Escape`);
/** The Shell gets no events of other programs' windows, so a listener has the pointer looked at this often. */
const LISTEN_MS = 8;
const MOVE_MS = 200;

/** GNOME 47 has moved the backend into a context. */
const seat = () => (global.stage.context?.get_backend() ?? Clutter.get_default_backend()).get_default_seat();

export class Person {
  constructor(Main, tell) {
    this.tell = tell;
    this.listeners = new Set();
    this.actions = STOPS.map((keys) => global.display.grab_accelerator(keys, Meta.KeyBindingFlags.NONE));
    for (const action of this.actions)
      Main.wm.allowKeybinding(Meta.external_binding_name_for_action(action), Shell.ActionMode.ALL);
    this.handler = global.display.connect("accelerator-activated", (_, action) => {
      if (this.actions.includes(action)) tell({ kind: "stop" });
    });
  }

  /** `mask` has the buttons and modifiers that are down, by X11's bits. */
  pointer() {
    const [x, y, mask] = global.get_pointer();
    return { x, y, mask };
  }

  async move({ x, y }) {
    seat().warp_pointer(x, y);
    await until(() => this.pointer().x === x && this.pointer().y === y, MOVE_MS);
  }

  listen(client, on) {
    if (on) this.listeners.add(client);
    else this.listeners.delete(client);
    if (this.listeners.size > 0) this.looking ??= this.keepLooking();
    else if (this.looking) {
      GLib.source_remove(this.looking);
      this.looking = undefined;
    }
  }

  /** Tells of each change of the mask, and of any other input that leaves the pointer where it is. */
  keepLooking() {
    const idle = global.backend.get_core_idle_monitor();
    const lastInput = () => GLib.get_monotonic_time() / 1000 - idle.get_idletime();
    let [was, inputAt] = [this.pointer(), lastInput()];
    return GLib.timeout_add(GLib.PRIORITY_DEFAULT, LISTEN_MS, () => {
      const [now, at] = [this.pointer(), lastInput()];
      const moved = now.x !== was.x || now.y !== was.y;
      if (now.mask !== was.mask || (at - inputAt > 2 && !moved))
        this.tell({ kind: "input", ...now, before: was.mask }, this.listeners);
      [was, inputAt] = [now, at];
      return true;
    });
  }

  close() {
    global.display.disconnect(this.handler);
    for (const action of this.actions) global.display.ungrab_accelerator(action);
  }
}
