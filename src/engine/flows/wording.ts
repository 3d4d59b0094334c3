/** Telling what stays the same in a title or a message from what differs each time, such as a count or an id. */
import { fold } from "../../../streams/text.js";

export const wordsOf = (text: string): string =>
  fold(text)
    .split(/[^\p{L}\p{M}\p{N}]+/u)
    // Chinese and Japanese have no spaces, so a number there takes no word with it.
    .map((word) => word.replace(/[\p{Script=Latin}\p{N}]*\p{N}[\p{Script=Latin}\p{N}]*/gu, ""))
    .join("");

/** Whether `shown` has each of the inputs' values that `saved` has. "Invoice 10021" doesn't have "1002". */
export function hasInputs(shown = "", saved = "", inputs: readonly string[] = []): boolean {
  const spaced = (text: string): string =>
    fold(text)
      .replace(/\p{N}+/gu, " $& ")
      .replace(/\s+/g, " ");
  return inputs.map(spaced).every((value) => !spaced(saved).includes(value) || spaced(shown).includes(value));
}

/** "*Untitled 2" says the same as "Untitled 1", unless the number is an input. */
export const saysTheSame = (shown = "", saved = "", inputs?: readonly string[]): boolean =>
  wordsOf(shown) === wordsOf(saved) && hasInputs(shown, saved, inputs);

/** The same host, and a path that differs in its numbers at most. */
export function isSamePage(one: string, other: string): boolean {
  if (!URL.canParse(one) || !URL.canParse(other)) return one === other;
  const [a, b] = [new URL(one), new URL(other)];
  return a.hostname === b.hostname && saysTheSame(a.pathname, b.pathname);
}

const LEAST_LETTERS = 3;
const WORD = /[\p{Script=Latin}\p{N}\p{P}\p{S}]+/gu;

/** The first stretch of the text that has some words and no number. A `{{placeholder}}` counts as words. */
export function steadyPart(text: string): string | undefined {
  const parts = text
    .split(/(\{\{\{\{|\{\{.*?\}\})/)
    .map((piece, at) => (at % 2 ? piece : piece.replace(WORD, (word) => (/\p{N}/u.test(word) ? "\n" : word))))
    .join("")
    .split("\n");
  return parts
    .map((part) => part.replace(/^[\s*•]+|[\s*•]+$/g, ""))
    .find((part) => part.includes("{{") || (part.match(/\p{L}/gu)?.length ?? 0) >= LEAST_LETTERS);
}
