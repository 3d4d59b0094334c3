/** A cell that may keep an old name is checked against the pixels only while it is in view. Acting on it would hit another item. */
import { DeskError } from "../../../streams/errors.js";
import { findView } from "../../../streams/mirror/view.js";
import { quote } from "../../../streams/text.js";
import { sleep } from "../../../streams/wait.js";
import type { LookingCall } from "../call/call.js";
import type { Found } from "../windows/look.js";
import { DRAWING_MS } from "./old-names.js";

/** Scrolls such a cell into view, and rejects as `stale` if it then shows another name. */
export async function guardDrawnName({ core, desktop, signal }: LookingCall, { mirror, view }: Found): Promise<void> {
  if (view.role !== "cell" || !view.states.includes("offscreen")) return;
  await desktop.backend.accessibility.perform(mirror.window.id, view.id, { kind: "scroll_into_view" }, signal);
  await sleep(DRAWING_MS, core.clock, signal);
  await mirror.reread(view.id, signal, true);
  const now = findView(mirror.view, view.ref);
  if (now?.name === view.name) return;
  const message = `The row ${quote(view.name)} shows ${quote(now?.name ?? "")} now that it is in view. Call map for the rows as they are.`;
  throw new DeskError("stale", message, { delivered: "no" });
}
