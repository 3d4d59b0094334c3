import x11 from "x11";
import { DeskError } from "../../streams/errors.js";
import type { RareKey } from "../../streams/keys.js";
import { type Key, NAMED_KEYS, type NamedKey } from "../../streams/ports.js";
import { quote } from "../../streams/text.js";

const UNICODE = 0x1000000;

/** Where X11's name for a key differs from ours. */
const X_NAMES: Partial<Record<NamedKey, string>> = {
  Control: "Control_L",
  Alt: "Alt_L",
  Shift: "Shift_L",
  Meta: "Super_L",
  Enter: "Return",
  Space: "space",
  Backspace: "BackSpace",
  PageUp: "Prior",
  PageDown: "Next",
  CapsLock: "Caps_Lock",
  NumLock: "Num_Lock",
  ScrollLock: "Scroll_Lock",
  PrintScreen: "Print",
  ContextMenu: "Menu",
};

/** The package lacks the names of the vendor range, where the media keys are. */
const VENDOR = 0x1008ff00;
const RARE = new Map<string, number>([
  ...Array.from({ length: 10 }, (_, digit) => [`Numpad${digit}`, keysymNamed(`KP_${digit}`)] as const),
  ...["Multiply", "Add", "Subtract", "Divide", "Decimal", "Enter"].map(
    (name) => [`Numpad${name}`, keysymNamed(`KP_${name}`)] as const,
  ),
  ...Object.entries({
    RightControl: keysymNamed("Control_R"),
    RightAlt: keysymNamed("Alt_R"),
    RightShift: keysymNamed("Shift_R"),
    RightMeta: keysymNamed("Super_R"),
    Break: keysymNamed("Break"),
    BrowserBack: VENDOR + 0x26,
    BrowserForward: VENDOR + 0x27,
    BrowserStop: VENDOR + 0x28,
    BrowserRefresh: VENDOR + 0x29,
    BrowserSearch: VENDOR + 0x1b,
    BrowserFavorites: VENDOR + 0x30,
    BrowserHome: VENDOR + 0x18,
    VolumeDown: VENDOR + 0x11,
    VolumeMute: VENDOR + 0x12,
    VolumeUp: VENDOR + 0x13,
    MediaPlayPause: VENDOR + 0x14,
    MediaStop: VENDOR + 0x15,
    MediaPrevious: VENDOR + 0x16,
    MediaNext: VENDOR + 0x17,
    LaunchMail: VENDOR + 0x19,
    LaunchMedia: VENDOR + 0x32,
    LaunchApp1: VENDOR + 0x33,
    LaunchApp2: VENDOR + 0x1d,
    Sleep: VENDOR + 0x2f,
  } satisfies Record<Exclude<RareKey, `Numpad${string}`>, number>),
]);

export function keysymNamed(name: string): number {
  return x11.keySyms[`XK_${name}`]?.code ?? 0;
}

export function keysymOfCharacter(character: string): number {
  if (character === "\n") return keysymNamed("Return");
  if (character === "\t") return keysymNamed("Tab");
  if (/[\p{Cc}\p{Cs}]/u.test(character)) {
    const message = "The text holds a control character or half a surrogate pair, which no key gives. Take it out.";
    throw new DeskError("invalid", message, { delivered: "no" });
  }
  const point = character.codePointAt(0) ?? 0;
  return point <= 0xff ? point : UNICODE + point;
}

/** What a key gives alone, and with Shift. */
export function keysymsOfKey(key: Key): [plain: number, shifted: number] {
  const named = NAMED_KEYS.find((name) => name === key);
  const keysym = named ? keysymNamed(X_NAMES[named] ?? named) : RARE.get(key);
  if (keysym !== undefined) return [keysym, keysym];
  if ([...key].length !== 1) {
    throw new DeskError("invalid", `${quote(key)} is no key. Give a key's name or one character.`, { delivered: "no" });
  }
  const upper = key.toUpperCase();
  return [keysymOfCharacter(key), keysymOfCharacter([...upper].length === 1 ? upper : key)];
}

/** Layouts use keysyms older than Unicode. The package's description of one starts with its character, if exact. */
const MODERN = new Map(
  Object.values(x11.keySyms).flatMap(({ code, description }) => {
    const character = /^\((\P{Cc})\) /u.exec(description ?? "")?.[1];
    return character && code > 0xff ? [[code, keysymOfCharacter(character)] as const] : [];
  }),
);

/** The keysym that `keysymOfCharacter` gives for the same character. */
export function canonical(keysym: number): number {
  return keysym > UNICODE && keysym <= UNICODE + 0xff ? keysym - UNICODE : (MODERN.get(keysym) ?? keysym);
}

/** The number pad's keys, which have keysyms of their own, by what they write. */
const PAD = new Map(
  Object.entries({ Multiply: "*", Add: "+", Separator: ",", Subtract: "-", Decimal: ".", Divide: "/", Equal: "=" })
    .concat([..."0123456789"].map((digit) => [digit, digit]))
    .map(([name, character]) => [keysymNamed(`KP_${name}`), character]),
);

/** What a canonical keysym writes, if anything. */
export function characterOf(keysym: number): string | undefined {
  const point = keysym <= 0xff ? keysym : keysym - UNICODE;
  return point >= 0x20 && point <= 0x10ffff ? String.fromCodePoint(point) : PAD.get(keysym);
}

/** Our name for the key that gives a canonical keysym. Empty for one that has none, such as a dead key. */
export function keyOf(keysym: number): Key {
  const named = [...NAMED_KEYS, ...RARE.keys()].find((key) => keysymsOfKey(key)[0] === keysym);
  return named ?? characterOf(keysym)?.toLowerCase() ?? "";
}
