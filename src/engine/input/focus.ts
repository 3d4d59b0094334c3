/** Giving an element the keyboard. */

import { DeskError, hasCode } from "../../../streams/errors.js";
import type { View } from "../../../streams/mirror/view.js";
import { focusPaths, inDocument, pathTo } from "../../../streams/mirror/view.js";
import type { DesktopCall } from "../call/call.js";
import type { Delivery } from "../pipeline/delivery.js";
import { elementLabel } from "../render/lines.js";
import type { Found } from "../windows/look.js";
import { HINTS_ONLY, until } from "../windows/look.js";
import { spotOf } from "./aim.js";
import { isInSheet, isTextField } from "./field.js";
import { tap } from "./keys.js";
import { clickSpot } from "./mouse.js";

const FOCUS_WAIT_MS = 1500;

export async function hasFocus(call: DesktopCall, { mirror, view }: Found): Promise<true | undefined> {
  await mirror.refresh(HINTS_ONLY, call.signal);
  await mirror.reread(view.id, call.signal);
  const path = (mirror.view && pathTo(mirror.view, view.ref)) ?? [];
  if (!mirror.view || !path.at(-1)?.holdsFocus) return undefined;
  if (!inDocument(path)) return true;
  // A page's field says that it has the focus also while the browser's address bar takes the keys.
  const rivals = (root: View | undefined): View[] =>
    root ? focusPaths(root).flatMap((each) => (inDocument(each) ? [] : each.slice(-1))) : [];
  for (const { id } of rivals(mirror.view)) await mirror.reread(id, call.signal);
  return rivals(mirror.view).length === 0 || undefined;
}

/** Asks the element to take the focus. False if it has no such action. */
export async function askFocus(call: DesktopCall, { mirror, view }: Found): Promise<boolean> {
  try {
    await call.desktop.backend.accessibility.perform(mirror.window.id, view.id, { kind: "focus" }, call.signal);
    return true;
  } catch (error) {
    if (hasCode(error, "unsupported")) return false;
    throw error;
  }
}

/** With its window in front, or `behind`, gives the element the focus and sees that it has it. None of the input is sent yet. */
export async function takeFocus(delivery: Delivery, found: Found): Promise<void> {
  const { view } = found;
  if (await hasFocus(delivery, found)) return;
  // Asked for the focus, most toolkits bring their window to the front.
  const mayAsk = !delivery.behind || delivery.desktop.name !== undefined;
  const arrives = (): Promise<true | undefined> =>
    until(delivery, FOCUS_WAIT_MS, () => hasFocus(delivery, found), HINTS_ONLY);
  const asked = mayAsk && (await askFocus(delivery, found));
  if (asked && (await arrives())) return;
  // A click on a field or a sheet's cell only focuses it. Asked for the focus, a cell leaves it in the Name Box.
  if (view.editable || isInSheet(delivery, found.mirror.window, found)) {
    const preparing = delivery.preparing();
    await clickSpot(preparing, spotOf(found));
    // The click has put the caret anywhere.
    if (isTextField(view)) await tap(preparing, { modifiers: view.multiline ? ["Control"] : [], key: "End" });
    if (await arrives()) return;
  } else if (!asked) {
    const message = `${elementLabel(view)} takes the focus only by a click. Click it, or reach it with Tab.`;
    throw new DeskError("unsupported", message);
  }
  throw new DeskError(
    "waiting_for_focus",
    `${elementLabel(view)} did not take the focus. Click it, then try without target.`,
  );
}
