/** The names that stand in braces, and the characters of `{ASC n}`. */
import type { RareKey } from "../../../../streams/keys.js";
import { type Key, NAMED_KEYS, type NamedKey } from "../../../../streams/ports.js";

const SPELLINGS: Partial<Record<NamedKey | RareKey, string>> = {
  Control: "CTRL LCTRL",
  Alt: "ALT LALT",
  Shift: "SHIFT LSHIFT",
  Meta: "LWIN",
  RightControl: "RCTRL",
  RightAlt: "RALT",
  RightShift: "RSHIFT",
  RightMeta: "RWIN",
  Backspace: "BS",
  Delete: "DEL",
  Escape: "ESC",
  Insert: "INS",
  PageUp: "PGUP",
  PageDown: "PGDN",
  ContextMenu: "APPSKEY",
  Break: "BREAK CTRLBREAK",
  Sleep: "SLEEP",
  NumpadMultiply: "NUMPADMULT",
  NumpadAdd: "NUMPADADD",
  NumpadSubtract: "NUMPADSUB",
  NumpadDivide: "NUMPADDIV",
  NumpadDecimal: "NUMPADDOT",
  NumpadEnter: "NUMPADENTER",
  BrowserBack: "BROWSER_BACK",
  BrowserForward: "BROWSER_FORWARD",
  BrowserRefresh: "BROWSER_REFRESH",
  BrowserStop: "BROWSER_STOP",
  BrowserSearch: "BROWSER_SEARCH",
  BrowserFavorites: "BROWSER_FAVORITES",
  BrowserHome: "BROWSER_HOME",
  VolumeMute: "VOLUME_MUTE",
  VolumeDown: "VOLUME_DOWN",
  VolumeUp: "VOLUME_UP",
  MediaNext: "MEDIA_NEXT",
  MediaPrevious: "MEDIA_PREV",
  MediaStop: "MEDIA_STOP",
  MediaPlayPause: "MEDIA_PLAY_PAUSE",
  LaunchMail: "LAUNCH_MAIL",
  LaunchMedia: "LAUNCH_MEDIA",
  LaunchApp1: "LAUNCH_APP1",
  LaunchApp2: "LAUNCH_APP2",
};

/** The keys, under their AutoIt names in capitals. */
export const KEY_NAMES: ReadonlyMap<string, Key> = new Map<string, Key>([
  ...NAMED_KEYS.map((key) => [key.toUpperCase(), key] as const),
  ...Array.from({ length: 10 }, (_, digit) => [`NUMPAD${digit}`, `Numpad${digit}`] as const),
  ...Object.entries(SPELLINGS).flatMap(([key, names]) => names.split(" ").map((name) => [name, key] as const)),
]);

/** From 128 on, in the code pages of a western Windows. */
const OEM =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
  "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";
const ANSI = "€\0‚ƒ„…†‡ˆ‰Š‹Œ\0Ž\0\0‘’“”•–—˜™š›œ\0žŸ";

/** As Alt with the number pad gives it: by the OEM code page, or after a zero by the ANSI one. Past 255, Unicode. */
export function characterOf(code: string): string | undefined {
  const number = /^(\d{1,7}|0x[\da-f]{1,6})$/i.test(code) ? Number(code) : Number.NaN;
  if (!(number <= 0x10ffff)) return undefined;
  const page = /^0x/i.test(code) ? "" : code.startsWith("0") ? ANSI : OEM;
  return page[number - 128] ?? String.fromCodePoint(number);
}
