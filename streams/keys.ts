/** The keys beyond NAMED_KEYS that the input ports take. */
import type { Key, Modifier } from "./ports.js";

const RIGHT_HAND = { RightControl: "Control", RightAlt: "Alt", RightShift: "Shift", RightMeta: "Meta" } as const;

export type RareKey =
  | keyof typeof RIGHT_HAND
  | `Numpad${0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | "Multiply" | "Add" | "Subtract" | "Divide" | "Decimal" | "Enter"}`
  | `Browser${"Back" | "Forward" | "Refresh" | "Stop" | "Search" | "Favorites" | "Home"}`
  | `Volume${"Mute" | "Down" | "Up"}`
  | `Media${"Next" | "Previous" | "Stop" | "PlayPause"}`
  | `Launch${"Mail" | "Media" | "App1" | "App2"}`
  | "Break"
  | "Sleep";

const MODIFIER_OF = new Map<Key, Modifier>([
  ...Object.entries(RIGHT_HAND),
  ...Object.values(RIGHT_HAND).map((modifier) => [modifier, modifier] as const),
]);

/** The modifier that a key is, on either side of the keyboard. */
export function modifierOf(key: Key): Modifier | undefined {
  return MODIFIER_OF.get(key);
}
