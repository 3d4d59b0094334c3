/** A desktop in memory: a stack of windows, a pointer and a clipboard. `backend.ts` puts the ports in front of it. */
import { Subject } from "rxjs";
import { DeskError } from "../../../streams/errors.js";
import { contains } from "../../../streams/geometry.js";
import { modifierOf } from "../../../streams/keys.js";
import type { Point } from "../../../streams/model.js";
import type { Label, PersonInput, Secret, ShownNotifications, Sign } from "../../../streams/ports.js";
import { MemoryClipboard } from "./clipboard.js";
import { VirtualClock } from "./clock.js";
import { Devices } from "./devices.js";
import type { Window } from "./window.js";

export class Desktop {
  readonly clock = new VirtualClock();
  readonly clipboard = new MemoryClipboard(this.clock);
  readonly screen = { x: 0, y: 0, width: 1280, height: 800 };
  /** The overlay's labels, by their names. */
  readonly labels = new Map<string, Label>();
  readonly notices: { title: string; body: string }[] = [];
  readonly notifications: ShownNotifications = { heard: [], hasUnheard: false };
  /** Emits after anything may have changed. */
  readonly changes$ = new Subject<void>();
  readonly signs$ = new Subject<Sign>();
  readonly inputs$ = new Subject<PersonInput>();
  readonly secrets = new Map<string, Secret>();
  readonly ours = new Devices(this);
  readonly person = new Devices(this, (sign, input) => {
    this.personSeenAt = this.clock.now();
    this.signs$.next(sign);
    if (input) this.inputs$.next(input);
  });
  personSeenAt = this.clock.now() - 3_600_000;
  pointer: Point = { x: 1200, y: 700 };
  /** The processes that each client descends from. */
  hostPids: number[] = [];
  /** Topmost first. */
  windows: Window[] = [];

  get shown() {
    return this.windows.filter(({ minimized, hidden }) => !minimized && !hidden);
  }

  get active(): Window | undefined {
    return this.shown[0];
  }

  get modifiers() {
    return [...new Set([...this.ours.keys, ...this.person.keys].flatMap((key) => modifierOf(key) ?? []))];
  }

  window(id: string): Window {
    const found = this.windows.find((window) => window.id === id);
    if (found) return found;
    throw new DeskError("stale", `The window ${id} has closed.`, { delivered: "no" });
  }

  windowAt(point: Point) {
    return this.shown.find(({ rect }) => contains(rect, point));
  }

  change<T>(work: () => T): T {
    const result = work();
    this.changes$.next();
    return result;
  }

  /** Opens or raises a window, with its dialogs over it. */
  activate(window: Window) {
    const raised = [...this.dialogsOf(window), window];
    this.change(() => {
      window.minimized = false;
      this.windows = [...raised, ...this.windows.filter((each) => !raised.includes(each))];
    });
  }

  close(window: Window) {
    this.change(() => {
      this.windows = this.windows.filter((each) => each !== window && each.owner !== window);
    });
  }

  /** A window under a modal dialog takes no input. */
  deliver(window: Window | undefined, event: (window: Window) => void) {
    if (window && this.dialogsOf(window).length === 0) window.program.take(() => event(window));
  }

  private dialogsOf(window: Window) {
    return this.windows.filter(({ owner }) => owner === window);
  }
}
