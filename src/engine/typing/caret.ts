/** Telling a caret that somebody has put somewhere from one that stands at a field's start only for want of that. */

import type { FieldText } from "../../../streams/ports.js";
import type { Call } from "../call/call.js";
import { inPage } from "../input/aim.js";
import { isTextField, readField } from "../input/field.js";
import { hasFocus } from "../input/focus.js";
import type { Found } from "../windows/look.js";

/** So many of the latest moves of the focus tell whether a field has had it. */
const MAX_MOVES = 200;

/** A browser gives the end for a field that has no caret, and puts one at the start as the field takes the focus. */
function isUnplaced({ selected, text }: FieldText, field: Found): boolean {
  if (typeof selected !== "object") return selected !== "some";
  return selected.end === 0 || (inPage(field) && selected.start === text.length);
}

/** What the field holds, if it has text but no caret that anyone has placed. Typing then belongs at its end. */
export async function readIfUnvisited(call: Call, field: Found): Promise<FieldText | undefined> {
  const { view } = field;
  if (!isTextField(view) || view.role === "spinbutton" || !(view.value || view.length)) return undefined;
  const moves = call.core.journal.recent(["focus"], MAX_MOVES, Number.POSITIVE_INFINITY);
  if (moves.some((event) => event.kind === "focus" && event.element?.ref === view.ref)) return undefined;
  const held = (await hasFocus(call, field)) ? null : await readField(call, field);
  return held && held.text !== "" && isUnplaced(held, field) ? held : undefined;
}
