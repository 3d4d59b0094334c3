/** Selecting a phrase in a field, so that what is typed next replaces it. */

import { DeskError } from "../../../streams/errors.js";
import { isWithheld } from "../../../streams/mirror/view.js";
import { quote } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import { askFocus, hasFocus, takeFocus } from "../input/focus.js";
import { operate } from "../input/operate.js";
import type { Delivery } from "../pipeline/delivery.js";
import { giveWay } from "../pipeline/giving-way.js";
import { whyNoForeground } from "../pipeline/permission.js";
import type { Plan } from "../pipeline/plan.js";
import { elementLabel } from "../render/lines.js";
import type { Found } from "../windows/look.js";

const SEARCHED_CHARS = 4_000_000;

/** The phrase as the text spells it: exactly, else in another case and with other white space. */
function spelling(text: string, phrase: string, label: string): string {
  const escaped = phrase.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const matches =
    text.match(new RegExp(escaped, "gu")) ?? text.match(new RegExp(escaped.replace(/\s+/g, "\\s+"), "giu"));
  if (matches?.length === 1) return matches[0];
  const data = { candidates: [] };
  if (!matches) throw new DeskError("not_found", `${label} does not hold that phrase. Read it first.`, { data });
  throw new DeskError("ambiguous", `${label} holds that phrase ${matches.length} times. Pass a longer one.`, { data });
}

export async function planSelectText(call: LookingCall, found: Found, phrase: string): Promise<Partial<Plan>> {
  const inner = found.view.children.find((child) => child.editable);
  const field = inner && found.view.role === "combobox" ? { ...found, view: inner } : found;
  const { mirror, view } = field;
  const label = elementLabel(view);
  // Whether a phrase is found would tell what the field holds.
  if (view.states.includes("password") || isWithheld(view)) {
    throw new DeskError("blocked", `${label} may hold a password, so it is not searched. Use type with clear.`);
  }
  const whole = await call.desktop.backend.accessibility.text(mirror.window.id, view.id, SEARCHED_CHARS, call.signal);
  if (whole === null) throw new DeskError("unsupported", `${label} has no text to select. Pick a textbox.`);
  const text = spelling(whole, phrase, label);
  const select = (delivery: Delivery): Promise<void> => operate(delivery, field, { kind: "select_text", text });
  return {
    summary: () => `selected ${quote(text)} in ${label}`,
    // The focus comes first, since taking it may change the selection.
    async pattern(delivery) {
      const mayFocus = view.editable && !whyNoForeground(call);
      const needsFocus = mayFocus && !(await hasFocus(call, field));
      if (needsFocus) await giveWay(delivery);
      if (needsFocus && !(await askFocus(call, field))) {
        throw new DeskError("unsupported", `${label} takes the focus only by a click. Leave route out.`);
      }
      await select(delivery);
    },
    async foreground(delivery) {
      if (view.editable) await takeFocus(delivery, field);
      await select(delivery);
    },
  };
}
