/** AutoIt's regular expressions are PCRE. What is commonly written in them is translated. */
import { createContext, Script } from "node:vm";
import { DeskError } from "../../../../streams/errors.js";

/** An expression that backtracks without end must not stop the daemon. */
const MATCH_MS = 500;

const POSIX: Record<string, string> = {
  alpha: "A-Za-z",
  digit: "0-9",
  alnum: "A-Za-z0-9",
  upper: "A-Z",
  lower: "a-z",
  space: "\\s",
  blank: " \\t",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
  punct: "!-\\/:-@\\[-`{-~",
};
const ESCAPES: Record<string, string> = { A: "^", z: "$", Z: "$", h: "[ \\t]", R: "(?:\\r\\n|[\\r\\n])" };
const SPECIAL = /\\Q(.*?)(?:\\E|$)|\\(.)|\(\?([ims]+)\)|\[:(\w+):\]/gs;

/** Throws a SyntaxError. A flag such as `(?i)` holds for the whole expression, wherever it stands. */
export function toRegExp(source: string): RegExp {
  const flags = new Set<string>();
  const translated = source.replace(
    SPECIAL,
    (whole, literal?: string, letter?: string, inline?: string, posix?: string) => {
      if (literal !== undefined) return literal.replace(/[^\w\s]/g, "\\$&");
      // JavaScript would take these for plain letters.
      if (letter && "pPKGXHNV".includes(letter)) throw new SyntaxError(`\\${letter} is not supported`);
      if (letter) return ESCAPES[letter] ?? whole;
      if (posix) return Object.hasOwn(POSIX, posix) ? (POSIX[posix] as string) : whole;
      for (const flag of inline ?? "") flags.add(flag);
      return "";
    },
  );
  return new RegExp(translated, [...flags].join(""));
}

const sandbox = createContext({});
const matching = new Script("texts.map((text) => pattern.test(text))");

export function filterBy<T>(items: T[], textOf: (item: T) => string, pattern: RegExp): T[] {
  Object.assign(sandbox, { texts: items.map(textOf), pattern });
  try {
    const matched: boolean[] = matching.runInContext(sandbox, { timeout: MATCH_MS });
    return items.filter((_, at) => matched[at]);
  } catch {
    throw new DeskError("invalid", "The regular expression takes too long. Write one without nested repetition.");
  } finally {
    sandbox.texts = [];
  }
}
