/** Finding plain text in elements, also where it runs on from one into the next, as in `Queue: <b>75</b>`. */
import type { View } from "../../../streams/mirror/view.js";
import type { Rect } from "../../../streams/model.js";
import { fold } from "../../../streams/text.js";
import { holdsPhrase } from "../windows/names.js";
import { type Candidate, foldedText } from "./selector.js";

/** Each needs the places of its elements. A phrase that is this common has been found, or is no phrase of a line. */
const MAX_RUNS = 200;

interface Piece<T> {
  of: T;
  text: string;
  /** Where it starts among all pieces, were they joined without any space. */
  start: number;
}

const squeeze = (text: string): string => text.replaceAll(" ", "");

function wordsOf(view: View): string {
  const { name, value } = foldedText(view);
  return value || name;
}

/**
 * The runs of two or more neighbours in reading order that spell `phrase`. Toolkits trim each piece, so two may have a
 * space between them or none, but two numbers never become one.
 */
export function runsSpelling<T extends Candidate>(candidates: readonly T[], phrase: string): T[][] {
  const wanted = fold(phrase);
  const letters = squeeze(wanted);
  let all = "";
  const pieces: Piece<T>[] = [];
  for (const each of candidates) {
    const text = wordsOf(each.view);
    if (text === "") continue;
    pieces.push({ of: each, text, start: all.length });
    all += squeeze(text);
  }
  const spaces = new Set([...wanted.matchAll(/ /g)].map(({ index }, earlier) => index - earlier));
  const runs: T[][] = [];
  let first = 0;
  for (let at = all.indexOf(letters); at >= 0 && runs.length < MAX_RUNS; at = all.indexOf(letters, at + 1)) {
    const startOf = (index: number): number => pieces[index]?.start ?? Number.POSITIVE_INFINITY;
    while (startOf(first + 1) <= at) first++;
    let end = first + 1;
    while (startOf(end) < at + letters.length) end++;
    if (end - first < 2) continue;
    const run = pieces.slice(first, end);
    const joined = run.reduce((line, { text, start }) => {
      const isApart = spaces.has(start - at) || (/\d$/.test(line) && /^\d/.test(text));
      return line + (isApart ? " " : "") + text;
    }, "");
    if (holdsPhrase(joined, wanted)) runs.push(run.map(({ of }) => of));
  }
  return runs;
}

function shareParagraph({ view, mirror }: Candidate, other: Candidate): boolean {
  const paragraphOf = (id: string): string | undefined =>
    mirror?.tree?.ancestors(id).find(({ role }) => role === "paragraph" || role === "heading")?.id;
  const own = paragraphOf(view.id);
  return own !== undefined && own === paragraphOf(other.view.id);
}

/** Whether each of a run stands beside the next, or in the same paragraph. Two lines of a form don't make a phrase. */
export async function isOneLine(
  run: readonly Candidate[],
  locate: (views: View[]) => Promise<(Rect | undefined)[]>,
): Promise<boolean> {
  const pairs = run.slice(1).map((next, at) => ({ at, next, one: run[at] as Candidate }));
  if (pairs.some(({ one, next }) => one.mirror !== next.mirror)) return false;
  const apart = pairs.filter(({ one, next }) => !shareParagraph(one, next));
  const rects = apart.length > 0 ? await locate(run.map(({ view }) => view)) : [];
  return apart.every(({ at }) => {
    const [one, next] = [rects[at], rects[at + 1]];
    if (!one || !next) return false;
    const shared = Math.min(one.y + one.height, next.y + next.height) - Math.max(one.y, next.y);
    return shared > Math.min(one.height, next.height) / 2;
  });
}
