/** Reading numbers out of what callers pass and applications show. */

/** NaN unless the text is a number as programs write one. */
export function numberOf(text: string | undefined): number {
  return text?.trim() && Number.isFinite(Number(text)) ? Number(text) : Number.NaN;
}

/** Digits in groups of three, and then the decimals, if any, after the other sign. */
const GROUPED = String.raw`[1-9]\d{0,2}(?<group>[,.'’\u00a0\u202f])\d{3}(?:\k<group>\d{3})*(?!\d)(?:(?!\k<group>)[.,]\d+)?`;
const NUMBER = new RegExp(String.raw`(?:(?<![\p{L}\d])[-−])?(?:${GROUPED}|\d+(?:[.,]\d+)?)`, "gu");

/** What one number may mean, the likelier first. Only "2,500" and "2.500" have two meanings, and read as in English. */
function meaningsOf({ 0: text, groups }: RegExpMatchArray): number[] {
  const read = (digits: string): number => Number(digits.replace("−", "-").replace(",", "."));
  const group = groups?.group;
  if (!group) return [read(text)];
  const whole = read(text.replaceAll(group, ""));
  if (!/^\D?\d+[.,]\d{3}$/.test(text)) return [whole];
  return group === "." ? [read(text), whole] : [whole, read(text)];
}

/** The numbers in a text. A dash between two of them is no sign. */
export function numbersIn(text: string): number[] {
  return [...text.matchAll(NUMBER)].map((match) => meaningsOf(match)[0] as number);
}

/** What a range's value may mean, the likelier first. A spin button on Windows gives it as its locale writes it. */
export function readingsOf(value = ""): number[] {
  if (/\de/i.test(value) && !Number.isNaN(numberOf(value))) return [numberOf(value)];
  const [first] = value.replace(/(?<=\d) (?=\d{3}(?!\d))/g, "\u00a0").matchAll(NUMBER);
  return first ? meaningsOf(first) : [];
}
