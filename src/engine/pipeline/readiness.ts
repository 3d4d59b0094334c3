/** Waiting for an element that takes no input yet. */

import { DeskError } from "../../../streams/errors.js";
import { findView, inDocument, type View } from "../../../streams/mirror/view.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { sleep } from "../../../streams/wait.js";
import type { DesktopCall, LookingCall } from "../call/call.js";
import { elementLabel } from "../render/lines.js";
import { HINTS_ONLY, until } from "../windows/look.js";
import { traitsOf } from "./toolkits.js";

/** As long as a selector is waited for. */
const ENABLED_WAIT_MS = 1500;
/** Firefox's prompts ignore clicks for 500 ms. Chromium's do for the time of a double click, which is as long by default. */
const WARY_MS = 600;

/** A Wayland window doesn't tell its toolkit, so it may be one of those. */
async function isWary(call: DesktopCall, window: WindowInfo): Promise<boolean> {
  const traits = await traitsOf(call, window.id);
  return !traits || !!traits.wary;
}

/** Rejects as `disabled` if the element stays so. */
export async function awaitReady(call: LookingCall, window: WindowInfo, element: View): Promise<void> {
  const { watcher } = call.desktop;
  const { serials, clock } = call.core;
  const mirror = watcher.mirrors.find(window.id);
  const isEnabled = async (): Promise<true | undefined> => {
    await mirror?.reread(element.id, call.signal);
    const now = findView(mirror?.view, element.ref);
    return (now && !now.states.includes("disabled")) || undefined;
  };
  if (element.states.includes("disabled") && !(await until(call, ENABLED_WAIT_MS, isEnabled, HINTS_ONLY))) {
    throw new DeskError(
      "disabled",
      `${elementLabel(element)} is disabled. Use wait_for with state "enabled", or do what enables it.`,
    );
  }
  const leftMs = (): number => WARY_MS - serials.ageMs(Number(element.ref.slice(1)));
  if (element.role !== "button" || leftMs() <= 0) return;
  const around = mirror?.tree?.ancestors(element.id) ?? [];
  const inDialog = window.kind !== "normal" || around.some(({ role }) => role === "dialog" || role === "alert");
  if (inDialog && !inDocument(around) && (await isWary(call, window))) {
    await sleep(Math.max(0, leftMs()), clock, call.signal);
  }
}
