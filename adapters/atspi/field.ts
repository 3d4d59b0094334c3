/** A field's text together with its selection. */
import type { FieldText } from "../../streams/ports.js";
import { soundsSecret } from "../../streams/text.js";
import type { Accessible, Basics } from "./accessible.js";
import { lengthOf, textOf } from "./content.js";
import { selectionOf } from "./editing.js";
import { has, R, S } from "./vocabulary.js";

/** A browser tells each element's tag. Any other element that takes text is a rich editor. */
const PLAIN_TAGS = [undefined, "input", "textarea"];

/** Implements `Accessibility.field`. */
export async function fieldOf(element: Accessible, basics: Basics, maxChars: number): Promise<FieldText | null> {
  const [shown, { start, end }, { tag, valuetext }] = await Promise.all([
    textOf(element, basics, maxChars),
    selectionOf(element),
    element.attributes(),
  ]);
  const { staleNumberText, padsLastLine, countsUtf16, misreportsSelection } = element.profile;
  const isSpin = basics.role === R.spinButton && !soundsSecret(basics.name);
  // An empty spin button has no text to give.
  const isEmpty = isSpin && shown === null && (await lengthOf(element)) === 0;
  const told = (isSpin && staleNumberText ? valuetext : undefined) ?? (isEmpty ? "" : shown);
  if (told === null || told.length >= maxChars) return null;
  const rough = end > start ? "some" : "none";
  if (!PLAIN_TAGS.includes(tag)) return { text: told, selected: rough, rich: true };

  const isPadded = padsLastLine && told.endsWith("\n") && end < [...told].length;
  // Qt has separators of its own.
  const text = (isPadded ? told.slice(0, -1) : told).replace(/[\u2028\u2029]/g, "\n");
  const toUnits = (offset: number): number =>
    countsUtf16 ? Math.min(offset, text.length) : [...text].slice(0, offset).join("").length;
  const selected = { start: toUnits(start), end: toUnits(end) };
  const miscounted = misreportsSelection && end > start && /[\ud800-\udfff]/.test(text.slice(0, selected.end + 1));
  return { text, selected: miscounted ? rough : selected, ...(!has(basics.states, S.multiLine) && { oneLine: true }) };
}
