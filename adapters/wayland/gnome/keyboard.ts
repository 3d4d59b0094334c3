/** Keys on GNOME. Mutter presses only what the person's layout has, so other text goes through the Shell's input method. */
import { setTimeout as delay } from "node:timers/promises";
import { abortError } from "../../../streams/errors.js";
import type { Input, Key } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";
import { canonical, keysymOfCharacter, keysymsOfKey } from "../../x11/keysyms.js";
import type { XKey } from "../../x11/xkb-map.js";
import { unsupported } from "../compositor.js";
import { positionOf } from "../keymap.js";
import { type Extension, noKeys } from "./extension.js";
import type { Remote } from "./remote.js";

/** Mutter reaches a key's levels alone, with Shift and with AltGr. */
const LEVELS = 3;
const CAPS_LOCK = keysymsOfKey("CapsLock")[0];
/** Keys pass a thread of Mutter's and perhaps IBus, and text from the input method would overtake them. */
const KEYS_AHEAD_MS = 60;

type Stroke = [kind: string, code: number];

/** For each keysym that Mutter can press in this group, the layout's own number for it. Mutter takes the first key that has one. */
export function reachable(keys: XKey[], group: number): Map<number, number> {
  const first = new Map<number, number | undefined>();
  for (const { keysyms, width, groupInfo } of keys) {
    const start = (group % (groupInfo & 0xf || 1)) * width;
    for (const [level, keysym] of keysyms.slice(start, start + width).entries())
      if (!first.has(canonical(keysym))) first.set(canonical(keysym), level < LEVELS ? keysym : undefined);
  }
  return new Map([...first].filter((entry): entry is [number, number] => !!entry[1]));
}

export class GnomeKeyboard implements Pick<Input, "key" | "tap" | "text" | "hasKeysFor"> {
  private readonly down = new Map<Key, Stroke>();

  /** `readKeys` gives the keymap, which Xwayland has a copy of. */
  constructor(
    private readonly remote: Remote,
    private readonly extension: Extension | undefined,
    private readonly readKeys: () => Promise<XKey[]>,
  ) {}

  async hasKeysFor(text: string): Promise<boolean> {
    const { layout } = await this.read();
    return [...text].every((character) => layout.has(keysymOfCharacter(character)));
  }

  async key(key: Key, down: boolean): Promise<void> {
    const stroke = down ? await this.strokeFor(key) : this.down.get(key);
    if (!stroke && down) throw this.lacks(key);
    if (down) this.down.set(key, stroke as Stroke);
    else this.down.delete(key);
    if (stroke) await this.remote.press(...stroke, down);
  }

  async tap(key: Key): Promise<void> {
    await this.key(key, false);
    const stroke = await this.strokeFor(key);
    if (stroke) await this.remote.tap(...stroke);
    else if ([...key].length === 1 && this.down.size === 0) await this.commit(key);
    else throw this.lacks(key);
  }

  async text(text: string, _window: string, signal: AbortSignal): Promise<void> {
    const { layout, takesText } = await this.read();
    const keysymsOf = (part: string): (number | undefined)[] =>
      [...part].map((each) => layout.get(keysymOfCharacter(each)));
    if (keysymsOf(text).includes(undefined) && !takesText) throw noKeys();
    const hasCapsLock = await this.remote.isOn("CapsLock");
    if (hasCapsLock) await this.remote.tap("KeyboardKeysym", CAPS_LOCK);
    try {
      for (const part of text.match(/[\n\t]|[^\n\t]+/g) ?? []) {
        const keysyms = keysymsOf(part);
        if (keysyms.includes(undefined)) await this.commit(part);
        else
          for (const keysym of keysyms) {
            if (signal.aborted) throw abortError(signal);
            await this.remote.tap("KeyboardKeysym", keysym as number);
          }
      }
    } finally {
      if (hasCapsLock) await this.remote.tap("KeyboardKeysym", CAPS_LOCK).catch(() => {});
    }
  }

  private async commit(text: string): Promise<void> {
    if (!this.extension) throw noKeys();
    await this.remote.started();
    await delay(Math.max(0, this.remote.sentAt + KEYS_AHEAD_MS - performance.now()));
    await this.extension.ask("commit", { text });
    // A program takes the text in its next turn, and the next key must come after that.
    await delay(KEYS_AHEAD_MS);
  }

  /** Under a layout without Latin letters, programs know a shortcut by its place on a US keyboard. */
  private async strokeFor(key: Key): Promise<Stroke | undefined> {
    const [keysym] = keysymsOfKey(key);
    const own = (await this.read()).layout.get(keysym);
    const place = this.down.size > 0 ? positionOf(keysym, []) : undefined;
    return own ? ["KeyboardKeysym", own] : place && !place.shift ? ["KeyboardKeycode", place.code] : undefined;
  }

  private lacks(key: Key): Error {
    return unsupported(`The keyboard's layout has no key ${quote(key)}, and GNOME presses no other. Use type or act.`);
  }

  /** Only the extension tells which of several layouts is in use. Without it, only what all of them have is sure. */
  private async read(): Promise<{ layout: Map<number, number>; takesText?: boolean }> {
    const [keys, { group, takesText } = {}] = await Promise.all([
      this.readKeys(),
      this.extension?.ask<{ group?: number; takesText?: boolean }>("keyboard"),
    ]);
    if (group !== undefined) return { layout: reachable(keys, group), takesText };
    const count = Math.max(1, ...keys.map(({ groupInfo }) => groupInfo & 0xf));
    const [first = new Map(), ...others] = Array.from({ length: count }, (_, each) => reachable(keys, each));
    return { layout: new Map([...first].filter(([keysym]) => others.every((other) => other.has(keysym)))), takesText };
  }
}
