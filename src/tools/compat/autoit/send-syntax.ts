/** Reads the text of AutoIt's Send: `^!+#` before a key, `{ENTER 3}`, `{SHIFTDOWN}`, `{a down}`, `{ASC 65}`. */
import type { Key, LockKey, Modifier } from "../../../../streams/ports.js";
import { keyFor, type Stroke } from "../../../engine/input/strokes.js";
import { characterOf, KEY_NAMES } from "./key-names.js";
import { syntaxError } from "./values.js";

/** Keys and characters in all, once repetitions are spelt out. */
export const MAX_KEYSTROKES = 65_535;

const PREFIXES: Record<string, Modifier> = { "^": "Control", "!": "Alt", "+": "Shift", "#": "Meta" };
const LOCKS: readonly Key[] = ["CapsLock", "NumLock", "ScrollLock"];
/** Programs take a control character for a command, and no key gives half a surrogate pair. */
const UNTYPABLE = /(?![\n\r\t])[\p{Cc}\p{Cs}]/u;

const wrong = (at: number, problem: string): Error => syntaxError("keys", at, problem);

function typed(character: string, modifiers: Modifier[]): Stroke {
  return modifiers.length > 0 ? keyFor(character, modifiers) : { text: character };
}

/** What stands between the braces, which starts at `at`. */
function readBraces(inside: string, at: number, modifiers: Modifier[]): { stroke: Stroke; times: number } {
  const name = /^.[^ ]*/su.exec(inside)?.[0] ?? "";
  const argument = inside.slice(name.length).trim().toLowerCase();
  const argumentAt = at + inside.length - inside.slice(name.length).trimStart().length;
  if (name.toUpperCase() === "ASC") {
    const character = characterOf(argument)?.replace("\r", "\n");
    if (!character || UNTYPABLE.test(character))
      throw wrong(argumentAt, "ASC takes the code of a printable character.");
    return { stroke: typed(character, modifiers), times: 1 };
  }
  const [, held, half] = /^(ALT|SHIFT|CTRL|LWIN|RWIN)(DOWN|UP)$/i.exec(name) ?? [];
  const key = KEY_NAMES.get((held ?? name).toUpperCase());
  if (!key && [...name].length > 1) throw wrong(at, "there is no key of this name. For the brace itself write {{}.");
  if (half && argument) throw wrong(argumentAt, "this key takes nothing after its name.");

  const character = name === "\r" ? "\n" : name;
  const pressed = key ? { key, modifiers } : keyFor(character, modifiers);
  const only = half?.toLowerCase() ?? argument;
  if (only === "down" || only === "up") return { stroke: { ...pressed, only }, times: 1 };
  if (key && LOCKS.includes(key) && /^(on|off|toggle)$/.test(argument)) {
    return { stroke: argument === "toggle" ? pressed : { lock: key as LockKey, on: argument === "on" }, times: 1 };
  }
  if (!/^\d*$/.test(argument))
    throw wrong(argumentAt, "expected a count, down or up; or for a lock on, off or toggle.");
  return { stroke: key ? pressed : typed(character, modifiers), times: argument === "" ? 1 : Number(argument) };
}

/** Throws `invalid`, with the position. Every line break is `\n`, and neighbouring characters are one text. */
export function parseSend(source: string, raw: boolean): Stroke[] {
  const untypable = source.search(UNTYPABLE);
  if (untypable >= 0) throw wrong(untypable, "no key gives this character. Remove it, or name a key in braces.");
  if (raw) return source === "" ? [] : [{ text: source.replace(/\r\n?/g, "\n") }];

  const strokes: Stroke[] = [];
  let modifiers: Modifier[] = [];
  let total = 0;
  // The first character in braces may be a brace.
  for (const { 0: token, 1: inside, index: at } of source.matchAll(/\{(.[^}]*)\}|\r\n?|./gsu)) {
    const prefix = PREFIXES[token];
    if (prefix) {
      if (at === source.length - 1)
        throw wrong(at, `no key follows this ${token}. For the character write {${token}}.`);
      modifiers = [...new Set([...modifiers, prefix])];
      continue;
    }
    if (token === "{") throw wrong(at, "this brace is not closed. For the brace itself write {{}.");
    const { stroke, times } =
      inside === undefined
        ? { stroke: typed(token.startsWith("\r") ? "\n" : token, modifiers), times: 1 }
        : readBraces(inside, at + 1, modifiers);
    modifiers = [];
    total += times;
    if (total > MAX_KEYSTROKES) throw wrong(at, `this makes more than ${MAX_KEYSTROKES} keystrokes.`);
    for (let time = 0; time < times; time++) {
      const last = strokes.at(-1);
      if ("text" in stroke && last && "text" in last) last.text += stroke.text;
      else strokes.push({ ...stroke });
    }
  }
  return strokes;
}
