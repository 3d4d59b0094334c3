/** Which of a page's text is struck out. Only a text range tells, so whole containers are asked before their parts. */
import { ask, COM, failed, fetch } from "../com/calls.js";
import type { Client } from "../com/client.js";
import { C } from "../com/declarations.js";
import type { Element } from "../com/element.js";
import { emptyVariant, takeObject, takeVariant } from "../com/variants.js";
import type { Turn } from "../lane.js";
import { oncePerTurn } from "../once.js";

const { IUIAutomationTextPattern, IUIAutomationTextRange } = COM;

/** UIA_StrikethroughStyleAttributeId, which mingw-w64's headers lack. Its value is 0 for no line. */
const STRIKETHROUGH_STYLE = 40026;

const patternOf = oncePerTurn((turn: Turn, page: Element) => page.pattern(turn, "Text"));

/** Whether all of the element's text is struck out, or none. Undefined if some is. False if the browser can't tell. */
export async function isStruck(
  turn: Turn,
  client: Client,
  page: Element,
  element: Element,
): Promise<boolean | undefined> {
  const pattern = await patternOf(turn, page);
  if (!pattern) return false;
  const range = await (element.id === page.id
    ? fetch(turn, IUIAutomationTextPattern.get_DocumentRange, pattern)
    : fetch(turn, IUIAutomationTextPattern.RangeFromChild, pattern, element.pointer));
  const style = emptyVariant();
  if (!range || failed(await ask(turn, IUIAutomationTextRange.GetAttributeValue, range, STRIKETHROUGH_STYLE, style)))
    return false;
  if (style.readUInt16LE(0) !== C.VT_UNKNOWN) return Boolean(takeVariant(style));
  return takeObject(turn, style) === client.mixed ? undefined : false;
}
