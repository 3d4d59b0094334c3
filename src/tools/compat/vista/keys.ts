/** PyAutoGUI's key names, as the core's chords. */

import { type Chord, parseChords } from "../../../../streams/chords.js";
import { DeskError, hasCode } from "../../../../streams/errors.js";
import type { Key, Modifier } from "../../../../streams/ports.js";
import { quote } from "../../../../streams/text.js";

/** Those that the core doesn't know by the same name. Both sides of a modifier are its left key, and the keypad's are the main keys. */
const RENAMED = new Map(
  Object.entries({
    " ": "space",
    "\n": "enter",
    "\r": "enter",
    "\t": "tab",
    ctrlleft: "ctrl",
    ctrlright: "ctrl",
    altright: "alt",
    optionleft: "alt",
    optionright: "alt",
    shiftright: "shift",
    winright: "win",
    prntscrn: "printscreen",
    add: "+",
    subtract: "-",
    multiply: "*",
    divide: "/",
    decimal: ".",
    separator: ",",
  }),
);

function keyOf(name: string): Key {
  try {
    const [chord, ...more] = parseChords(RENAMED.get(name.toLowerCase()) ?? name.replace(/^num(?=\d$)/, ""));
    if (chord?.modifiers.length === 0 && more.length === 0) return chord.key;
  } catch (error) {
    if (!hasCode(error, "invalid")) throw error;
  }
  const cure =
    "Give each key by itself, such as ctrl, enter, pagedown, f5 or one character. Media, browser and IME keys can't be sent.";
  throw new DeskError("invalid", `${quote(name, 30)} names no key. ${cure}`);
}

/** All go down in order, and come up in reverse. Any key can be held, so those before the last stand as its modifiers. */
export function chordOf(names: readonly string[]): Chord {
  const keys = names.map(keyOf);
  return { modifiers: keys.slice(0, -1) as Modifier[], key: keys.at(-1) as Key };
}

/** For text that goes to no listed window, such as a launcher or the Start menu. */
export function chordsOfText(text: string): Chord[] {
  return [...text.replace(/\r\n/g, "\n")].map((char) =>
    chordOf(char === char.toLowerCase() ? [char] : ["shift", char]),
  );
}
