import x11 from "x11";
import { DeskError } from "../../streams/errors.js";
import type { UnlistedWindow } from "../../streams/ports.js";
import { type Connection, windowNumber } from "./connection.js";
import { type Tracker, unlessGone } from "./tracker.js";

const { SubstructureNotify, SubstructureRedirect } = x11.eventMask;

/** A withdrawn window looks like any that its toolkit has put away, so those that we hid are remembered. */
export class Hiding {
  private readonly hidden = new Set<number>();

  constructor(
    private readonly x: Connection,
    private readonly tracker: Tracker,
  ) {}

  async list(): Promise<UnlistedWindow[]> {
    const found: UnlistedWindow[] = [];
    for (const window of this.hidden) {
      const now = await this.tracker.get(window).catch(unlessGone);
      if (!now || now.viewable) this.hidden.delete(window);
      else found.push({ ...now.info, hidden: true });
    }
    return found;
  }

  async setFlag(id: string, flag: "visible" | "enabled", on: boolean): Promise<void> {
    const { x } = this;
    if (flag === "enabled") {
      const message = "X11 can't disable another program's window. Minimize or hide it instead.";
      throw new DeskError("unsupported", message, { delivered: "no" });
    }
    const window = windowNumber(id);
    if (on) return this.hidden.has(window) ? x.ask("MapWindow", window) : undefined;
    await this.list();
    await x.ask("UnmapWindow", window);
    // A minimized window is unmapped already, so the window manager is told as well.
    const event = { name: "UnmapNotify", event: x.root, wid: window, fromConfigure: 0 };
    await x.ask("SendEvent", x.root, 0, SubstructureNotify | SubstructureRedirect, event);
    this.hidden.add(window);
  }

  /** Shows all the windows that we have hidden, since nobody else could bring them back. */
  async showAll(): Promise<void> {
    await Promise.allSettled([...this.hidden].map((window) => this.x.ask("MapWindow", window)));
  }
}
