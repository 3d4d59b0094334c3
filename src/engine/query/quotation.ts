/** What a search has matched in a text, as it is told to the caller. */
import { DeskError } from "../../../streams/errors.js";
import type { TextEnd } from "../../../streams/rules/edges.js";
import { cut, fold } from "../../../streams/text.js";
import { holdsPhrase } from "../windows/names.js";

const LINE_CHARS = 500;
const LINES_AROUND = 2;
/** So many of a text's last lines tell how far it has scrolled. */
const TRAIL_LINES = 100;
/** The daemon does nothing else while it goes through a text, so it gives up after this long. */
const TEXT_MS = 1000;

export interface Quotation {
  /** The last line that matches. */
  line: string;
  /** That line between its neighbours, where the text has several. */
  context?: string;
  /** How many lines match. */
  times: number;
  trail?: TextEnd;
}

/** Throws `timeout` where `matches` is too slow for so much text. */
export function quoteLast(text: string, matches: (line: string) => boolean): Quotation | undefined {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== "");
  const end = performance.now() + TEXT_MS;
  const found = [...lines.keys()].filter((at) => {
    if (performance.now() < end) return matches((lines[at] as string).trimEnd());
    throw new DeskError("timeout", `only ${at} of its ${lines.length} lines were searched in time. Ask for less`);
  });
  const last = found.at(-1);
  if (last === undefined) return undefined;
  const shown = (line: string): string => cut(line.trimEnd(), LINE_CHARS);
  const passage = (from: number, to: number): string => lines.slice(Math.max(0, from), to).map(shown).join("\n");
  const context = lines.length > 1 ? passage(last - LINES_AROUND, last + LINES_AROUND + 1) : undefined;
  const top = Math.max(0, lines.length - TRAIL_LINES);
  const matchAt = last > top ? passage(top, last).length + 1 : last - top;
  const trail = { tail: passage(top, lines.length), matchAt };
  // A slice of a string keeps all of that alive, and this may be kept for long.
  return structuredClone({ line: shown((lines[last] as string).trim()), context, times: found.length, trail });
}

export function quotePhrase(text: string, phrase: string | undefined): Quotation | undefined {
  const wanted = fold(phrase ?? "");
  return wanted ? quoteLast(text, (line) => holdsPhrase(fold(line), wanted)) : undefined;
}
