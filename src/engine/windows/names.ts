import { fold } from "../../../streams/text.js";

/** How well a name matches: higher is better, 0 is no match. */
export const Match = { none: 0, partial: 1, exact: 2 } as const;

/** "Save As…" and "Name:" are the names "Save As" and "Name". */
const trimmed = (folded: string): string => folded.replace(/(?<=[^\s.:*])\s*(\.\.\.|:|\*)$/, "");

/** Rates how well a name matches the wanted one. Both have been through `fold`. */
export function matchFolded(name: string, wanted: string): number {
  if (wanted === "") return name === "" ? Match.exact : Match.none;
  if (!name.includes(trimmed(wanted))) return Match.none;
  if (trimmed(name) === trimmed(wanted)) return Match.exact;
  return name.includes(wanted) ? Match.partial : Match.none;
}

/** A number as people write one, with its decimals and groups. Other runs, such as `1,2,3`, are several numbers. */
const NUMBER = /^(\d+([.,]\d+)?|\d{1,3}(,\d{3})+(\.\d+)?|\d{1,3}(\.\d{3})+(,\d+)?)$/;
const NUMBER_CHARS = 30;

/** Whether a cut of `text` before `at` would go through a number. */
function splitsNumber(text: string, at: number): boolean {
  const [before, after] = [text.slice(Math.max(0, at - 2), at), text.slice(at, at + 2)];
  if (/\d$/.test(before) && /^\d/.test(after)) return true;
  if (!/\d\|[.,]\d|\d[.,]\|\d/.test(`${before}|${after}`)) return false;
  const head = /\d[\d.,]*$/.exec(text.slice(Math.max(0, at - NUMBER_CHARS), at))?.[0];
  const tail = /^[\d.,]*\d/.exec(text.slice(at, at + NUMBER_CHARS))?.[0];
  // "$1,250" is all of "$1,250.00".
  return !/^[.,]00?$/.test(tail ?? "") && NUMBER.test(`${head}${tail}`);
}

/** Whether `text` holds `phrase` other than as a piece of a longer number: "Invoice 7" is not in "Invoice 70". */
export function holdsPhrase(text: string, phrase: string): boolean {
  for (let at = text.indexOf(phrase); at >= 0 && at < text.length; at = text.indexOf(phrase, at + 1))
    if (!splitsNumber(text, at) && !splitsNumber(text, at + phrase.length)) return true;
  return false;
}

/** The same, where no part of a longer number will do: for choosing among things that differ by their numbers. */
export function matchPhrase(name: string, wanted: string): number {
  const match = matchFolded(name, wanted);
  return match === Match.partial && !holdsPhrase(name, wanted) ? Match.none : match;
}

/** All that share the highest score above 0. */
export function best<T>(items: readonly T[], score: (item: T) => number): T[] {
  let top = 1;
  let found: T[] = [];
  for (const item of items) {
    const points = score(item);
    if (points > top) [top, found] = [points, [item]];
    else if (points === top) found.push(item);
  }
  return found;
}

function pairsOf(text: string): Set<string> {
  const padded = ` ${fold(text.slice(0, 80))} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

/** The `count` items whose names share most letter pairs with `wanted`: what to offer after a miss. */
export function likeliest<T>(items: readonly T[], nameOf: (item: T) => string, wanted: string, count: number): T[] {
  const pairs = pairsOf(wanted);
  const likeness = (item: T): number => {
    const own = pairsOf(nameOf(item));
    return [...own].filter((pair) => pairs.has(pair)).length / (own.size + pairs.size);
  };
  return items
    .map((item) => ({ item, score: likeness(item) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ item }) => item);
}
