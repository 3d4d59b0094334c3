/** Reads `[TITLE:Notes; CLASS:Notepad; INSTANCE:2]`, by which AutoIt describes windows and controls. */
import { messageOf } from "../../../../streams/errors.js";
import type { Rect } from "../../../../streams/model.js";
import { filterBy, toRegExp } from "./pattern.js";
import { syntaxError } from "./values.js";

export interface Description {
  TITLE?: string;
  TEXT?: string;
  NAME?: string;
  CLASS?: string;
  CLASSNN?: string;
  REGEXPTITLE?: RegExp;
  REGEXPCLASS?: RegExp;
  HANDLE?: number;
  ID?: number;
  INSTANCE?: number;
  X?: number;
  Y?: number;
  W?: number;
  H?: number;
  ACTIVE?: true;
  LAST?: true;
  ALL?: true;
}
type Property = keyof Description;

const SHARED = ["CLASS", "REGEXPCLASS", "REGEXPTITLE", "HANDLE", "INSTANCE", "X", "Y", "W", "H"] as const;
export const PROPERTIES: Record<"title" | "control", readonly Property[]> = {
  title: ["TITLE", "ACTIVE", "LAST", "ALL", ...SHARED],
  control: ["ID", "TEXT", "CLASSNN", "NAME", ...SHARED],
};
const FLAGS: readonly Property[] = ["ACTIVE", "LAST", "ALL"];
const NUMBERS: readonly Property[] = ["ID", "INSTANCE", "X", "Y", "W", "H"];

/** Decimal, as our tools give one, or hexadecimal, as AutoIt prints one: after `0x`, or padded with zeros. */
export function toHandle(text: string): number | undefined {
  if (/^-?[1-9]\d{0,9}$/.test(text)) return Number(text);
  const digits = /^(?:0x)?([\da-f]{1,16})$/i.exec(text)?.[1];
  return digits === undefined ? undefined : Number(BigInt.asIntN(32, BigInt(`0x${digits}`)));
}

/** Throws an Error that says what the property takes. */
function toValue(property: Property, text: string | undefined): Description[Property] {
  if (FLAGS.includes(property)) {
    if (text && !/^(true|1)$/i.test(text)) throw new Error(`${property} takes no value`);
    return true;
  }
  if (text === undefined) throw new Error(`${property} needs a colon and a value`);
  if (property === "REGEXPTITLE" || property === "REGEXPCLASS") return toRegExp(text);
  if (property === "HANDLE") {
    const handle = toHandle(text);
    if (handle === undefined) throw new Error("HANDLE takes a decimal number, or a hexadecimal one after 0x");
    return handle;
  }
  if (!NUMBERS.includes(property)) return text;
  if (!/^[+-]?\d{1,10}$/.test(text)) throw new Error(`${property} takes a whole number`);
  if (property === "INSTANCE" && Number(text) < 1) throw new Error("INSTANCE counts from 1");
  return Number(text);
}

/** Real titles start with a bracket too, such as `[1] Inbox` and `[Active] Chat`. */
function isMeant(text: string, known: readonly string[]): boolean {
  const [, word = "", after] = /^\s*\[\s*([a-z]+)\s*(:|;|\]$|$)/i.exec(text) ?? [];
  return known.includes(word.toUpperCase()) || (after === ":" && /^[A-Z]+$/.test(word) && text.endsWith("]"));
}

/** Undefined for a plain title or control name. Throws `invalid`, with the position. */
export function parseDescription(given: string, what: keyof typeof PROPERTIES): Description | undefined {
  const known = PROPERTIES[what];
  const text = given.trimEnd();
  if (!isMeant(text, known)) return undefined;
  if (!text.endsWith("]")) throw syntaxError(what, text.length, "the closing ] is missing.");

  const description: Record<string, unknown> = {};
  const inside = text.indexOf("[") + 1;
  // A doubled semicolon is one that belongs to a value.
  for (const { 0: part, index } of text.slice(inside, -1).matchAll(/(?:[^;]|;;)+/g)) {
    if (part.trim() === "") continue;
    const start = inside + index;
    const colon = part.indexOf(":");
    const property = (colon < 0 ? part : part.slice(0, colon)).trim().toUpperCase() as Property;
    const at = start + part.search(/\S/);
    if (!known.includes(property)) {
      throw syntaxError(what, at, `expected one of ${known.join(", ")}. A semicolon in a value is written twice.`);
    }
    if (property in description) throw syntaxError(what, at, `${property} is given twice.`);
    try {
      const value = colon < 0 ? undefined : part.slice(colon + 1).trim();
      description[property] = toValue(property, value?.replaceAll(";;", ";"));
    } catch (error) {
      // JavaScript's own message starts with the whole expression.
      throw syntaxError(what, colon < 0 ? at : start + colon + 1, `${messageOf(error).split(": ").at(-1)}.`);
    }
  }
  return description;
}

export interface WindowFacts {
  id: string;
  className: string;
  title: string;
  rect: Rect;
}

/** Applies the properties that windows and controls share, but for CLASS and INSTANCE. */
export function narrow<T>(all: T[], traitsOf: (item: T) => WindowFacts, description: Description): T[] {
  const { HANDLE, X, Y, W, H, REGEXPTITLE, REGEXPCLASS } = description;
  let found = all.filter((item) => {
    const { id, rect } = traitsOf(item);
    const pairs = [
      [HANDLE, Number(id)],
      [X, rect.x],
      [Y, rect.y],
      [W, rect.width],
      [H, rect.height],
    ];
    return pairs.every(([wanted, actual]) => wanted === undefined || wanted === actual);
  });
  if (REGEXPTITLE) found = filterBy(found, (item) => traitsOf(item).title, REGEXPTITLE);
  return REGEXPCLASS ? filterBy(found, (item) => traitsOf(item).className, REGEXPCLASS) : found;
}
