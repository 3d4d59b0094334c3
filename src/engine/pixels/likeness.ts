/** Which of a table's names a reading by OCR stands for. */

/** The part of a name's letters that OCR may misread, and the part past which a reading is of something else. */
const MISREAD = 0.2;
const FAR = 0.5;
/** A name that is too long is drawn with its middle or its end left out. */
const ELLIPSIS = /…|\.{2,}/;

const plain = (text: string): string =>
  text
    .normalize("NFD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

const isDigit = (letter = ""): boolean => /\d/.test(letter);
const TWINS = /^([il1]{2}|[o0]{2})$/;

/** Names often differ in one digit only. So a digit that is added, dropped or swapped for another costs `digitCost`. */
function edits(one: string, other: string, digitCost: number): number {
  const cost = (letter?: string): number => (isDigit(letter) ? digitCost : 1);
  const swap = (a: string, b = ""): number => (a === b || TWINS.test(a + b) ? 0 : Math.min(cost(a), cost(b)));
  let above = [0];
  for (const letter of other.split("")) above.push((above.at(-1) ?? 0) + cost(letter));
  for (const letter of one.split("")) {
    const row = [(above[0] ?? 0) + cost(letter)];
    for (let at = 0; at < other.length; at++) {
      const [kept = 0, dropped = 0, added = 0] = [above[at], above[at + 1], row[at]];
      row.push(Math.min(kept + swap(letter, other[at]), dropped + cost(letter), added + cost(other[at])));
    }
    above = row;
  }
  return above.at(-1) ?? 0;
}

/** 0 where the reading spells the name, and about 1 where they have nothing in common. */
function unlikeness(reading: string, name: string, digitCost: number): number {
  const [head = "", tail] = (ELLIPSIS.test(name) ? [reading] : reading.split(ELLIPSIS)).map(plain);
  const [text, whole] = [head + (tail ?? ""), plain(name)];
  const drawn = tail === undefined ? whole : whole.slice(0, head.length) + whole.slice(whole.length - tail.length);
  return edits(text, drawn, digitCost) / Math.max(drawn.length, 1);
}

/** Whether OCR of Latin letters can tell this name from others. */
export const isLatin = (name: string): boolean => /^[\p{sc=Latn}\p{N}]+$/u.test(plain(name));

export const isFarFrom = (reading: string, name: string): boolean => unlikeness(reading, name, 1) > FAR;

/** The nearest name, which is `own` unless another is nearer. Undefined if none is near, or two others are equally so. */
export function nameRead(reading: string, own: string, others: Iterable<string>): string | undefined {
  if (reading === own) return own;
  const scoreOf = (name: string): number => (name === reading ? -1 : unlikeness(reading, name, Infinity));
  const ownScore = scoreOf(own);
  const [best, next] = [...others]
    .map((name) => ({ name, score: scoreOf(name) }))
    .filter(({ score }) => score < ownScore && score <= MISREAD)
    .sort((one, other) => one.score - other.score);
  if (!best) return ownScore <= MISREAD ? own : undefined;
  return best.score === next?.score ? undefined : best.name;
}
