/** Putting text into a grid's cell, which has no field until it is being edited. */

import { DeskError } from "../../../streams/errors.js";
import type { View } from "../../../streams/mirror/view.js";
import type { LookingCall } from "../call/call.js";
import { isInSheet } from "../input/field.js";
import { operate } from "../input/operate.js";
import type { Plan } from "../pipeline/plan.js";
import { elementLabel } from "../render/lines.js";
import type { Found } from "../windows/look.js";
import { awaited, latest, OUTCOME_WAIT_MS } from "./widget.js";

/** A sheet's cells take keys, among them the tabs and line breaks that lead to the next. */
export function isGridCell(call: LookingCall, found: Found): boolean {
  const { mirror, view } = found;
  const hasValue = view.value !== undefined || view.actions.includes("set_value");
  return view.role === "cell" && !view.editable && hasValue && !isInSheet(call, mirror.window, found);
}

const textIn = ({ value, name }: View): string => value ?? name;

/** The text replaces the cell's, as it does when a person types over a cell. The grid commits it at once. */
export function planCell(call: LookingCall, found: Found, text: string, submit?: boolean): Plan {
  const { mirror, view } = found;
  const label = elementLabel(view);
  if (!view.actions.includes("set_value"))
    throw new DeskError("disabled", `${label} is read-only. If a double click opens a field for it, type into that.`);
  if (/[\r\n\t]/.test(text))
    throw new DeskError("invalid", `${label} takes no line break or tab. Type into each cell on its own.`);
  let remark = "";
  return {
    verb: "type",
    summary: () =>
      `replaced the text of ${label}${remark}${submit ? "; that commits it, so no Enter was pressed" : ""}`,
    window: mirror.window,
    element: view,
    pattern: (delivery) => operate(delivery, found, { kind: "set_value", value: text }),
    verify: async () => {
      if (view.states.includes("password")) return "not_performed";
      const isOver = (now?: View): boolean => !now || textIn(now) === text || textIn(now) !== textIn(view);
      const now = await awaited(call, () => latest(call, found), isOver, OUTCOME_WAIT_MS);
      if (now && textIn(now) === text) return "verified";
      if (!isOver(now)) {
        const message = `${label} is as it was: the grid did not take the text, or shows it so. Double-click it, and type into its field.`;
        throw new DeskError("unverified", message);
      }
      // A grid may format the text, or sort its row away.
      if (now) remark = ", which shows it in another form";
      return "not_performed";
    },
  };
}
