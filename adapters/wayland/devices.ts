/** A pointer and a keyboard of our own, where the compositor takes virtual ones, as those built on wlroots do. */
import { closeSync, writeSync } from "node:fs";
import { abortError } from "../../streams/errors.js";
import { spanOf } from "../../streams/geometry.js";
import { modifierOf } from "../../streams/keys.js";
import type { Point } from "../../streams/model.js";
import type { Button, Direction, Input, Key, Modifier, Monitor } from "../../streams/ports.js";
import { keysymOfCharacter, keysymsOfKey } from "../x11/keysyms.js";
import { keymapWith, MAX_GUESTS, type Position, positionOf } from "./keymap.js";
import { memoryFile } from "./socket.js";
import type { Wire } from "./wire.js";

export const BUTTONS: Record<Button, number> = { left: 0x110, right: 0x111, middle: 0x112 };
export const MASKS: Record<Modifier, number> = { Control: 4, Alt: 8, Shift: 1, Meta: 64 };
const POINTER = { motionAbsolute: 1, button: 2, frame: 4, axisSource: 5, axisDiscrete: 7 };
const KEYBOARD = { keymap: 0, key: 1, modifiers: 2 };
const XKB_TEXT = 1;
const WHEEL = 0;
/** A notch's 15 degrees, in fixed point. */
const NOTCH = 15 * 256;

const now = (): number => Math.round(performance.now());

function deviceOf(wire: Wire, manager: string): number | undefined {
  const [[offer], [seat]] = [wire.offered(manager), wire.offered("wl_seat")];
  if (!offer || !seat) return undefined;
  const [maker, on] = [wire.bind(offer), wire.bind(seat)];
  const device = wire.create();
  wire.send(maker, 0, [on, device]);
  return device;
}

export class VirtualPointer implements Pick<Input, "move" | "button" | "wheel"> {
  /** Where we last put it. The person may have moved it since. */
  position: Point | undefined;

  static open(wire: Wire, monitors: () => Promise<Monitor[]>): VirtualPointer | undefined {
    const id = deviceOf(wire, "zwlr_virtual_pointer_manager_v1");
    return id === undefined ? undefined : new VirtualPointer(wire, id, monitors);
  }

  private constructor(
    private readonly wire: Wire,
    private readonly id: number,
    private readonly monitors: () => Promise<Monitor[]>,
  ) {}

  async move(to: Point): Promise<void> {
    const { x, y, width, height } = spanOf(await this.monitors());
    this.position = to;
    // The compositor divides and multiplies, so a point on a pixel's very edge could land on its neighbour.
    const inside = (at: number): number => 8 * Math.max(0, Math.round(at)) + 1;
    await this.frame(POINTER.motionAbsolute, inside(to.x - x), inside(to.y - y), 8 * width, 8 * height);
  }

  button(button: Button, down: boolean): Promise<void> {
    return this.frame(POINTER.button, BUTTONS[button], Number(down));
  }

  wheel(direction: Direction): Promise<void> {
    const sign = direction === "down" || direction === "right" ? 1 : -1;
    this.wire.send(this.id, POINTER.axisSource, [WHEEL]);
    return this.frame(POINTER.axisDiscrete, Number(direction === "left" || direction === "right"), sign * NOTCH, sign);
  }

  private frame(opcode: number, ...args: number[]): Promise<void> {
    this.wire.send(this.id, opcode, [now(), ...args]);
    this.wire.send(this.id, POINTER.frame);
    return this.wire.sync();
  }
}

/** It has its own keymap and modifiers, so neither the person's layout nor their lock keys matter. */
export class VirtualKeyboard implements Pick<Input, "key" | "tap" | "text"> {
  private guests: number[] = [];
  private readonly down = new Map<Key, Position>();

  static open(wire: Wire): VirtualKeyboard | undefined {
    const id = deviceOf(wire, "zwp_virtual_keyboard_manager_v1");
    return id === undefined ? undefined : new VirtualKeyboard(wire, id);
  }

  private constructor(
    private readonly wire: Wire,
    private readonly id: number,
  ) {
    this.load([]);
  }

  async key(key: Key, down: boolean): Promise<void> {
    const position = down ? this.place([keysymsOfKey(key)[0]]) : this.down.get(key);
    if (!position) return;
    if (down) this.down.set(key, position);
    else this.down.delete(key);
    this.stroke(position, down);
    await this.wire.sync();
  }

  async tap(key: Key): Promise<void> {
    await Promise.all([this.key(key, true), this.key(key, false)]);
  }

  async text(text: string, _window: string, signal: AbortSignal): Promise<void> {
    const keysyms = [...text].map(keysymOfCharacter);
    for (const at of keysyms.keys()) {
      if (signal.aborted) throw abortError(signal);
      const position = this.place(keysyms.slice(at));
      this.stroke(position, true);
      this.stroke(position, false);
      await this.wire.sync();
    }
  }

  /** Where the first keysym is. If that takes a new keymap, it gets as many of the following ones as fit. */
  private place(keysyms: number[]): Position {
    const next = keysyms[0] as number;
    if (!positionOf(next, this.guests)) {
      const strangers = [...new Set(keysyms)].filter((each) => !positionOf(each, [0]));
      this.load(keysyms.every((each) => positionOf(each, [])) ? [] : strangers.slice(0, MAX_GUESTS));
    } else if (keysyms.length === 1 && this.guests.includes(next) && positionOf(next, [])) this.load([]);
    return positionOf(next, this.guests) as Position;
  }

  private stroke({ code, shift }: Position, down: boolean): void {
    const held = [...this.down.keys()].map(modifierOf).reduce((mask, each) => mask | (each ? MASKS[each] : 0), 0);
    const modifiers = (): void =>
      this.wire.send(this.id, KEYBOARD.modifiers, [held | (shift && down ? MASKS.Shift : 0), 0, 0, 0]);
    if (down) modifiers();
    this.wire.send(this.id, KEYBOARD.key, [now(), code, Number(down)]);
    if (!down) modifiers();
  }

  /** Applications get keymaps and keys in the order in which we send them. */
  private load(guests: number[]): void {
    const file = memoryFile();
    this.wire.send(this.id, KEYBOARD.keymap, [XKB_TEXT, writeSync(file, keymapWith(guests))], file);
    closeSync(file);
    this.guests = guests;
  }
}
