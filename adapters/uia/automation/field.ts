/** Where a field's selection is, by its Text pattern. */
import type { FieldText } from "../../../streams/ports.js";
import { ask, COM, failed, fetch, members } from "../com/calls.js";
import { C } from "../com/declarations.js";
import type { Element } from "../com/element.js";
import { fetchString } from "../com/variants.js";
import type { Turn } from "../lane.js";
import { withNewlines } from "../tree.js";
import { hasAria, inBrowser } from "./roles.js";

const { IUIAutomationTextPattern, IUIAutomationTextRange, IUIAutomationTextRangeArray } = COM;
const { TextPatternRangeEndpoint_Start: START, TextPatternRangeEndpoint_End: END } = C;

/** A browser doesn't tell a rich editor from a plain field of several lines. */
function isRich(element: Element): boolean {
  return element.type === "Document" || (inBrowser(element) && hasAria(element, "multiline"));
}

async function textIn(turn: Turn, range: bigint, maxChars: number): Promise<string | undefined> {
  const text = await fetchString(turn, IUIAutomationTextRange.GetText, range, maxChars);
  return text === undefined ? undefined : withNewlines(text);
}

/** A range has no offsets, so they are the lengths of the text before the selection and of the text in it. */
async function selectedIn(turn: Turn, element: Element, text: string): Promise<FieldText["selected"]> {
  // Line ends may shrink by half.
  const maxChars = 2 * text.length + 1;
  const pattern = await element.pattern(turn, "Text");
  const array = pattern && (await fetch(turn, IUIAutomationTextPattern.GetSelection, pattern));
  const [range] = array ? members(turn, IUIAutomationTextRangeArray, array) : [];
  const inside = range === undefined ? undefined : await textIn(turn, range, maxChars);
  if (!pattern || range === undefined || inside === undefined) return "unknown";
  const rough = inside === "" ? "none" : "some";
  const lead = isRich(element) ? null : await fetch(turn, IUIAutomationTextPattern.get_DocumentRange, pattern);
  if (!lead || failed(await ask(turn, IUIAutomationTextRange.MoveEndpointByRange, lead, END, range, START)))
    return rough;
  const before = await textIn(turn, lead, maxChars);
  if (before === undefined || !text.startsWith(before + inside)) return rough;
  return { start: before.length, end: before.length + inside.length };
}

/** `text` is what the element has just given as its own. */
export async function fieldOf(turn: Turn, element: Element, text: string): Promise<FieldText> {
  const selected = text === "" ? { start: 0, end: 0 } : await selectedIn(turn, element, text);
  if (isRich(element)) return { text, selected, rich: true };
  return { text, selected, ...(inBrowser(element) && { oneLine: true }) };
}
