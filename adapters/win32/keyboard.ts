import { DeskError } from "../../streams/errors.js";
import type { Held } from "../../streams/held.js";
import type { Key, Modifier, NamedKey } from "../../streams/ports.js";
import { quote } from "../../streams/text.js";
import { C, user32 } from "./api/input.js";
import { RARE_EXTENDED, RARE_PLAIN } from "./api/rare-keys.js";
import { user32 as windows } from "./api/windows.js";
import { isDown, type KeyEvent, send } from "./send-input.js";

const PLAIN = {
  Control: C.VK_LCONTROL,
  Alt: C.VK_LMENU,
  Shift: C.VK_LSHIFT,
  Enter: C.VK_RETURN,
  Tab: C.VK_TAB,
  Escape: C.VK_ESCAPE,
  Space: C.VK_SPACE,
  Backspace: C.VK_BACK,
  CapsLock: C.VK_CAPITAL,
  ScrollLock: C.VK_SCROLL,
  Pause: C.VK_PAUSE,
} satisfies Partial<Record<NamedKey, number>>;

/** Without the extended flag most of these are the keys of the number pad, and Shift+arrow selects nothing. */
const EXTENDED = {
  Meta: C.VK_LWIN,
  Delete: C.VK_DELETE,
  Insert: C.VK_INSERT,
  Home: C.VK_HOME,
  End: C.VK_END,
  PageUp: C.VK_PRIOR,
  PageDown: C.VK_NEXT,
  Left: C.VK_LEFT,
  Right: C.VK_RIGHT,
  Up: C.VK_UP,
  Down: C.VK_DOWN,
  NumLock: C.VK_NUMLOCK,
  PrintScreen: C.VK_SNAPSHOT,
  ContextMenu: C.VK_APPS,
} satisfies Record<Exclude<NamedKey, keyof typeof PLAIN | `F${number}`>, number>;

const NAMED = new Map<string, number>([
  ...Object.entries({ ...PLAIN, ...EXTENDED, ...RARE_PLAIN, ...RARE_EXTENDED }),
  ...Array.from({ length: C.VK_F24 - C.VK_F1 + 1 }, (_, index) => [`F${index + 1}`, C.VK_F1 + index] as const),
]);
const EXTENDED_KEYS = new Set<Key>(Object.keys({ ...EXTENDED, ...RARE_EXTENDED }));

const MODIFIERS: Record<Modifier, number[]> = {
  Control: [C.VK_CONTROL],
  Alt: [C.VK_MENU],
  Shift: [C.VK_SHIFT],
  Meta: [C.VK_LWIN, C.VK_RWIN],
};

/** By their bits in the high byte of VkKeyScan's result. Control with Alt is AltGr. */
const SHIFT_STATES = ["Shift", "Control", "Alt"] as const;

/** Our name for a virtual key, if that is no character. */
export function keyNamed(code: number): Key | undefined {
  return [...NAMED].find(([, each]) => each === code)?.[0];
}

export function modifiersDown(): Modifier[] {
  return (Object.keys(MODIFIERS) as Modifier[]).filter((modifier) => MODIFIERS[modifier].some(isDown));
}

/** Each program has a layout of its own. A console doesn't tell its one. */
export function layoutOf(hwnd: number): number {
  return user32.GetKeyboardLayout(windows.GetWindowThreadProcessId(hwnd, null)) || user32.GetKeyboardLayout(0);
}

const activeLayout = (): number => layoutOf(windows.GetForegroundWindow());

function virtualKey(wVk: number, layout: number, extended = false): KeyEvent {
  const wScan = user32.MapVirtualKeyExW(wVk, C.MAPVK_VK_TO_VSC, layout);
  return { wVk, wScan, dwFlags: extended ? C.KEYEVENTF_EXTENDEDKEY : 0 };
}

function released(event: KeyEvent): KeyEvent {
  return { ...event, dwFlags: event.dwFlags | C.KEYEVENTF_KEYUP };
}

/** Whole keystrokes that give `text` under any layout. */
function keystrokes(text: string): KeyEvent[] {
  const layout = activeLayout();
  return text
    .replace(/\r\n?/g, "\n")
    .split("")
    .flatMap((unit) => {
      const code = unit === "\n" ? C.VK_RETURN : unit === "\t" ? C.VK_TAB : 0;
      const down = code
        ? virtualKey(code, layout)
        : { wVk: 0, wScan: unit.charCodeAt(0), dwFlags: C.KEYEVENTF_UNICODE };
      return [down, released(down)];
    });
}

/** The key that gives `key` while `down` are held, and the modifiers that it needs besides. */
export function findKey(
  key: Key,
  layout: number,
  down: Modifier[],
): { event: KeyEvent; needs: (typeof SHIFT_STATES)[number][] } | undefined {
  const found = NAMED.get(key) ?? (key.length === 1 ? user32.VkKeyScanExW(key.charCodeAt(0), layout) : -1);
  if (found >= 0 && found >> 8 < 1 << SHIFT_STATES.length) {
    const needs = SHIFT_STATES.filter((name, bit) => (found >> 8) & (1 << bit) && !down.includes(name));
    return { event: virtualKey(found & 0xff, layout, EXTENDED_KEYS.has(key)), needs };
  }
  // Shortcuts go by these codes also under a layout that has no Latin letters.
  const shortcut = /^[a-z0-9]$/.test(key) && down.some((name) => name !== "Shift");
  return shortcut ? { event: virtualKey(key.toUpperCase().charCodeAt(0), layout), needs: [] } : undefined;
}

/** The keys to press, in order: the modifiers that it needs and that aren't down yet, then itself. None if it has no key. */
function keysFor(key: Key): KeyEvent[] {
  const layout = activeLayout();
  const found = findKey(key, layout, modifiersDown());
  return found ? [...found.needs.map((name) => virtualKey(PLAIN[name], layout)), found.event] : [];
}

export class Keyboard {
  /** `held` gets what went down for each key. The layout may have changed by the time of its release. */
  constructor(private readonly held: Held) {}

  press(key: Key): void {
    const events = keysFor(key);
    if (events.length > 0) {
      // A repeat takes no modifier down, since only those of the first press come up with it.
      send(this.held.has(`key ${key}`) ? events.slice(-1) : events);
      this.held.add(`key ${key}`, () => send(events.map(released).reverse()));
    } else if ([...key].length !== 1) {
      throw new DeskError("invalid", `${quote(key)} is not a key. Give a key's name, or one character.`, {
        delivered: "no",
      });
    } else if (modifiersDown().some((name) => name !== "Shift")) {
      const message = `The keyboard layout has no key for ${quote(key)}, so it can't be part of a shortcut. Use the menu instead.`;
      throw new DeskError("unsupported", message, { delivered: "no" });
    } else this.type(key);
  }

  /** A release out of the blue is not sent: that of Alt or the Windows key would open a menu. */
  async release(key: Key): Promise<void> {
    if (this.held.has(`key ${key}`)) return this.held.release(`key ${key}`);
    // A helper that was killed pressed it, with the modifiers that it needs.
    const event = keysFor(key).at(-1);
    if (!event || !isDown(event.wVk)) return;
    const layout = activeLayout();
    const modifiers = (findKey(key, layout, [])?.needs ?? []).map((name) => virtualKey(PLAIN[name], layout));
    send([event, ...modifiers.filter(({ wVk }) => isDown(wVk))].map(released));
  }

  type(text: string): void {
    send(keystrokes(text));
  }
}
