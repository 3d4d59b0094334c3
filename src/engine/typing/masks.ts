/** What a field's mask may make of a text without changing what it says. */

const LETTER_OR_DIGIT = /[\p{L}\p{N}\p{M}]/gu;
const SEPARATORS = /^[ ()/.,:'_-]*$/;
/** What a mask puts before a value, and after it. No minus is among these. */
const OPENING = /^[ (+\p{Sc}]*$/u;
const CLOSING = /^[ %\p{Sc}]*$|^[ )/.:-]*_[ ()/.:_-]*$/u;

/** Without case, and with plain spaces and quotes. */
export function loosely(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\u00a0\u202f]/g, " ")
    .replace(/[‘’]/g, "'")
    .replace(/[“”„]/g, '"');
}

/** Whether `held` is `typed` in another case or with other separators, and is no other number. */
export function differsOnlyByMask(typed: string, held: string): boolean {
  const meant = loosely(typed);
  // A whole amount may be shown with decimals.
  const shown = /^\d+$/.test(meant) ? loosely(held).replace(/(?<=\d)[.,]00(?=\D*$)/, "") : loosely(held);
  const [letters, shownLetters] = [meant, shown].map((each) => each.match(LETTER_OR_DIGIT) ?? []);
  if (letters?.join("") !== shownLetters?.join("")) return false;
  const [gaps = [], shownGaps = []] = [meant, shown].map((each) => each.split(LETTER_OR_DIGIT));
  const last = gaps.length - 1;
  const isNewPoint = (at: number): boolean => /[.,]/.test(shownGaps[at] as string) && !/[.,]/.test(gaps[at] as string);
  const newPoints = gaps.filter((_, at) => isNewPoint(at)).length;
  // One new point or comma makes another number, unless three digits follow it. Several make a date or an address.
  const marksThousands = (at: number): boolean => /^\d{3}(?!\d)/.test(rest(at));
  const rest = (at: number): string =>
    (shownLetters ?? []).slice(at, at + 4).reduce((text, letter, more) => text + letter + shownGaps[at + more + 1], "");
  return gaps.every((gap, at) => {
    const made = shownGaps[at] as string;
    if (made === gap) return true;
    if (at === 0) return OPENING.test(made) && OPENING.test(gap) && made.includes("+") >= gap.includes("+");
    if (at === last) return CLOSING.test(made) && (gap === "" || gap.includes("_"));
    if (!SEPARATORS.test(made) || !SEPARATORS.test(gap)) return false;
    if (made === "") return /^[ ()-]+$/.test(gap) && !/\p{L}/u.test(meant);
    return !isNewPoint(at) || newPoints > 1 || marksThousands(at);
  });
}
