import { DeskError } from "./errors.js";
import { modifierOf } from "./keys.js";
import { type Key, type Modifier, NAMED_KEYS } from "./ports.js";
import { quote } from "./text.js";

export const MAX_CHORDS = 100;
/** The desktop takes these before any application, and switches or starts programs by them. */
export const DESKTOP_CHORDS: readonly string[] = [
  "win",
  "ctrl+alt",
  "alt+tab",
  "alt+escape",
  "ctrl+escape",
  "alt+f1",
  "alt+f2",
  "alt+space",
  "printscreen",
];
const MODIFIERS: readonly Key[] = ["Control", "Alt", "Shift", "Meta"];

export interface Chord {
  modifiers: Modifier[];
  /** A modifier pressed by itself is the key. */
  key: Key;
}

const ALIASES: Record<string, string> = {
  Control: "ctrl ctl controlleft controll",
  Alt: "option opt altleft altl",
  Shift: "shiftleft shiftl",
  Meta: "win windows super cmd command winleft superl",
  Enter: "return kpenter",
  Escape: "esc",
  Space: "spacebar",
  Backspace: "bksp bs",
  Delete: "del",
  Insert: "ins",
  PageUp: "pgup prior",
  PageDown: "pgdn pgdown next",
  Left: "arrowleft leftarrow",
  Right: "arrowright rightarrow",
  Up: "arrowup uparrow",
  Down: "arrowdown downarrow",
  CapsLock: "caps",
  PrintScreen: "print prtsc prtscr",
  Pause: "break",
  ContextMenu: "menu apps",
  "+": "plus",
  "-": "minus",
  "=": "equal equals",
  ",": "comma",
  ".": "period dot",
  "/": "slash",
  "\\": "backslash",
  ";": "semicolon",
  "*": "asterisk",
};

/** Keys of the number pad that shortcuts take for another. */
const TWINS: Partial<Record<Key, Key>> = { NumpadDecimal: "Delete", NumpadEnter: "Enter" };

const KEYS = new Map<string, Key>([
  ...NAMED_KEYS.map((key) => [key.toLowerCase(), key] as const),
  ...Object.entries(ALIASES).flatMap(([key, names]) => names.split(" ").map((name) => [name, key] as const)),
]);

function keyNamed(word: string): Key | undefined {
  const lower = word.toLowerCase();
  if ([...word].length > 1) return KEYS.get(lower.replace(/[_-]/g, ""));
  if (/\p{C}/u.test(word) || word === "") return undefined;
  return [...lower].length === 1 ? lower : word;
}

export function parseModifier(word: string): Modifier {
  const key = keyNamed(word);
  if (key && MODIFIERS.includes(key)) return key as Modifier;
  throw new DeskError("invalid", `${quote(word, 30)} is not a modifier. Use ctrl, alt, shift or win.`);
}

function parseChord(text: string): Chord {
  // A plus splits only after something else, so the last one in "ctrl++" is the key.
  const words = text.split(/(?<=[^+])\+/);
  const last = words.pop() as string;
  const key = keyNamed(last);
  if (!key) {
    throw new DeskError(
      "invalid",
      `${quote(text, 30)} names no key. Use one character or a name such as Enter, Tab, Escape, PageDown or F5, as in "ctrl+a Delete"; for text use type.`,
    );
  }
  return { modifiers: [...new Set(words.map(parseModifier))], key };
}

/** Reads chords apart by spaces, such as `ctrl+a Delete`, in any letter case. */
export function parseChords(text: string): Chord[] {
  const words = text
    .trim()
    .replace(/\b(ctrl|control|alt|shift|win|super|meta|cmd) \+ (?=\S)/gi, "$1+")
    .split(/\s+/);
  if (words.length > MAX_CHORDS) {
    throw new DeskError(
      "invalid",
      `${words.length} chords are more than the ${MAX_CHORDS} of one call. For text use type.`,
    );
  }
  return words.map(parseChord);
}

export function chordText({ modifiers, key }: Chord): string {
  return [...modifiers, key].join("+");
}

/** The blocked chord whose keys are all among these, if there is one. */
export function blockedAmong(keys: readonly Key[], blocked: readonly string[]): string | undefined {
  const down = keys.map((key) => modifierOf(key) ?? TWINS[key] ?? key);
  const found = blocked
    .flatMap(parseChords)
    .find(({ modifiers, key }) => [...modifiers, key].every((each) => down.includes(each)));
  return found && chordText(found);
}
