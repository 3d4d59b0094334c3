/** What a selector says after its role and name: a hint, a value, states, and the remarks that a map puts on a line. */
import type { View } from "../../../streams/mirror/view.js";
import { STATES, type State } from "../../../streams/model.js";
import { fold } from "../../../streams/text.js";
import { factWords } from "../render/lines.js";

/** Text in quotes, and the mark of a cut after it. */
export const QUOTED = String.raw`("(?:[^"\\]|\\.)*")(…)?`;

/** The states that an element is said not to have. */
const OPPOSITES = new Map<string, State>([
  ["enabled", "disabled"],
  ["unchecked", "checked"],
]);
export const STATE_WORDS: readonly string[] = [...STATES, ...OPPOSITES.keys()];

const TRAIT = new RegExp(
  String.raw`\s*(?:=\s*${QUOTED}|\((\d+) (characters?|rows; those in view follow|more inside)\)|` +
    String.raw`(@-?\d+,-?\d+ \d+x\d+|(?:in \w+|to) ${QUOTED})|(\w+)(?!\S)|~(?:${QUOTED}|([^\s"]+))|` +
    String.raw`\(((?:level|reads|error|as|-?\d)(?:[^")]|${QUOTED})*)\))`,
  "gsy",
);

export interface Traits {
  /** An element matches only if it passes all of these. */
  tests: ((view: View) => boolean)[];
  has: State[];
  lacks: State[];
  /** The ways to read the value, folded. */
  values?: string[];
  /** The ways to read the hint, folded. */
  hints?: string[];
}

/** The map's quoting is JSON's. A path written with single backslashes isn't, so it is also taken as it stands. */
export function textsIn(quoted: string): string[] {
  const raw = quoted.slice(1, -1);
  try {
    return [...new Set([JSON.parse(quoted) as string, raw])].map(fold);
  } catch {
    return [fold(raw)];
  }
}

function hasValue({ value, length, states }: View, values: string[], isCut: boolean): boolean {
  // What is withheld is not known to be empty.
  if (value === undefined && (length || states.includes("password"))) return false;
  const own = fold(value ?? "");
  return values.some((each) => (isCut ? own.startsWith(each) : own === each));
}

/**
 * Undefined unless all of `text` is understood. Where an element lies is no trait, so a rectangle, a container or
 * an address is understood only after a ref, which says that already.
 */
export function parseTraits(text: string, afterRef = false): Traits | undefined {
  const traits: Traits = { tests: [], has: [], lacks: [] };
  let end = 0;
  for (const [whole, quoted, cut, count, counted, place, , , word, hint, , bareHint, fact] of text.matchAll(TRAIT)) {
    end += whole.length;
    const said = word?.toLowerCase() ?? "";
    const [state, opposite] = [STATES.find((each) => each === said), OPPOSITES.get(said)];
    if (quoted) {
      const values = textsIn(quoted);
      traits.values = values;
      traits.tests.push((view) => hasValue(view, values, !!cut));
    } else if (hint ?? bareHint) traits.hints = hint ? textsIn(hint) : [fold(bareHint as string)];
    else if (fact) traits.tests.push(({ facts }) => factWords(facts).includes(fact));
    else if (counted?.startsWith("character")) traits.tests.push(({ length }) => length === Number(count));
    else if (counted?.startsWith("rows")) traits.tests.push(({ rows }) => rows === Number(count));
    else if (counted) traits.tests.push(({ children }) => children.length > 0);
    else if (state) traits.has.push(state);
    else if (opposite) traits.lacks.push(opposite);
    else if (said === "ocr")
      traits.tests.push(({ ocr, unformatted, drawsValue }) => !!(ocr ?? unformatted ?? drawsValue));
    else if (!place || !afterRef) return undefined;
  }
  return text.slice(end).trim() === "" ? traits : undefined;
}
