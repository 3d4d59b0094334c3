/** Mutter's windows, in the form of `Toplevel` in adapters/wayland/compositor.ts. */
import Clutter from "gi://Clutter";
import GLib from "gi://GLib";
import Meta from "gi://Meta";
import { refusal, steady, until } from "./waiting.js";

const { NORMAL, DIALOG, MODAL_DIALOG, UTILITY, SPLASHSCREEN, DROPDOWN_MENU, POPUP_MENU, COMBO, DESKTOP } =
  Meta.WindowType;
const LISTED = [NORMAL, DIALOG, MODAL_DIALOG, UTILITY, SPLASHSCREEN];
const POPUPS = [DROPDOWN_MENU, POPUP_MENU, COMBO];
const OF_DISPLAY = ["restacked", "notify::focus-window"];
const OF_WINDOW = ["position-changed", "size-changed", "notify::title", "notify::minimized", "shown", "unmanaged"];
/** The key of all that the Shell draws itself: the top bar, docks and its menus. */
const SHELL = "shell";
/** From GNOME 49 on, maximizing takes no direction. */
const BOTH_WAYS = Meta.Window.prototype.get_maximized ? [Meta.MaximizeFlags.BOTH] : [];

const rectOf = ({ x, y, width, height }) => ({ x, y, width, height });
const keyOf = (window) => `${window.get_id()}`;
const isMaximized = (window) => window.maximized_horizontally && window.maximized_vertically;

/** A Wayland window has a new size only once its program has drawn that, and the program may choose another. */
async function resizing(window, width, height, ask) {
  const sizeOf = (rect) => `${rect.width}x${rect.height}`;
  const before = sizeOf(window.get_frame_rect());
  ask();
  if (before !== sizeOf({ width, height })) await until(() => sizeOf(window.get_frame_rect()) !== before);
}

function furniture(key, actor, more) {
  const [[x, y], [width, height]] = [actor.get_transformed_position(), actor.get_transformed_size()];
  const rect = { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
  const state = { active: false, shown: true, minimized: false, maximized: false };
  return { key, title: "", className: "gnome-shell", pid: 0, rect, client: rect, kind: "furniture", ...state, ...more };
}

export class Windows {
  constructor(Main, tell) {
    this.Main = Main;
    this.tell = tell;
    /** By object: the ids of our handlers. */
    this.handlers = new Map();
    this.watch(global.display, OF_DISPLAY);
    this.watch(global.stage, ["notify::key-focus"]);
    this.watch(global.workspace_manager, ["active-workspace-changed"]);
    this.handlers
      .get(global.display)
      .push(global.display.connect("window-created", (_, window) => this.follow(window)));
    for (const actor of global.get_window_actors()) this.follow(actor.meta_window);
  }

  follow(window) {
    this.watch(window, OF_WINDOW);
    this.handlers.get(window).push(window.connect("unmanaged", () => this.forget(window)));
  }

  watch(object, signals) {
    this.handlers.set(
      object,
      signals.map((signal) => object.connect(signal, () => this.changed())),
    );
  }

  forget(object) {
    for (const id of this.handlers.get(object)) object.disconnect(id);
    this.handlers.delete(object);
  }

  /** All changes of one turn of the main loop are told once. */
  changed() {
    this.telling ??= GLib.idle_add(GLib.PRIORITY_DEFAULT, () => {
      this.telling = undefined;
      this.tell({ kind: "windows" });
      return false;
    });
  }

  /** The topmost first. One that is closing, or has drawn nothing yet, is left out. */
  all() {
    const windows = global.get_window_actors().map((actor) => actor.meta_window);
    return windows.filter((window) => this.handlers.has(window) && window.get_frame_rect().width > 0).reverse();
  }

  find(key) {
    const window = this.all().find((each) => keyOf(each) === key);
    if (!window) throw refusal("gone");
    return window;
  }

  list() {
    const { layoutManager, messageTray } = this.Main;
    const banner = messageTray.visible && furniture("banner", messageTray.get_first_child(), { notification: true });
    const windows = this.all().filter((window) => window.window_type !== DESKTOP);
    const panel = furniture(SHELL, layoutManager.panelBox);
    return [banner, panel, ...windows.map((window) => this.describe(window))].filter(Boolean);
  }

  describe(window) {
    const [rect, type, owner] = [window.get_frame_rect(), window.window_type, window.get_transient_for()];
    const isX = window.get_client_type() === Meta.WindowClientType.X11;
    return {
      key: keyOf(window),
      title: window.title ?? "",
      className: window.get_wm_class() ?? owner?.get_wm_class() ?? "",
      pid: Math.max(0, window.get_pid()),
      rect: rectOf(rect),
      client: rectOf(rect),
      surface: rectOf(window.get_buffer_rect()),
      minimized: window.minimized,
      maximized: isMaximized(window),
      // While the overview or a dialog of the Shell is open, the keys go to that.
      active: window === this.focused() && this.Main.modalCount === 0,
      shown:
        window.showing_on_its_workspace() &&
        window.located_on_workspace(global.workspace_manager.get_active_workspace()),
      owner: owner ? keyOf(owner) : undefined,
      kind: POPUPS.includes(type) ? "popup" : LISTED.includes(type) ? undefined : "furniture",
      xid: isX ? Number.parseInt(window.get_description(), 16) : undefined,
    };
  }

  /** A menu that has the keys counts as its window. */
  focused() {
    let window = global.display.focus_window;
    while (window && POPUPS.includes(window.window_type)) window = window.get_transient_for();
    return window;
  }

  monitors() {
    const { monitors, primaryIndex } = this.Main.layoutManager;
    return monitors.map((monitor, index) => ({
      rect: rectOf(monitor),
      primary: index === primaryIndex,
      scale: global.display.get_monitor_scale(index),
    }));
  }

  /** Null on the desktop's background. */
  keyAt({ x, y }) {
    if (this.Main.modalCount > 0) return SHELL;
    let actor = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
    while (actor && !(actor instanceof Meta.WindowActor) && actor !== global.window_group) actor = actor.get_parent();
    if (!actor) return SHELL;
    return actor.meta_window && actor.meta_window.window_type !== DESKTOP ? keyOf(actor.meta_window) : null;
  }

  async activate(key) {
    this.Main.activateWindow(this.find(key), global.display.get_current_time_roundtrip());
    await steady(this.Main);
  }

  async setRect(key, { x, y, width, height }) {
    const window = this.find(key);
    if (isMaximized(window) || window.fullscreen) await this.setState(key, "normal");
    await resizing(window, width, height, () => window.move_resize_frame(true, x, y, width, height));
  }

  async setState(key, state) {
    const window = this.find(key);
    if (state === "minimized") return window.minimize();
    window.unminimize();
    if (window.fullscreen) await resizing(window, 0, 0, () => window.unmake_fullscreen());
    if (isMaximized(window) === (state === "maximized")) return;
    await resizing(window, 0, 0, () => window[state === "maximized" ? "maximize" : "unmaximize"](...BOTH_WAYS));
  }

  close() {
    for (const object of [...this.handlers.keys()]) this.forget(object);
    if (this.telling) GLib.source_remove(this.telling);
  }
}
