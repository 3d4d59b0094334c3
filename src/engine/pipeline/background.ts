/** The background route, on which clicks and keys go to a window as messages. */

import type { Chord } from "../../../streams/chords.js";
import { DeskError, hasCode } from "../../../streams/errors.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";
import type { DesktopCall } from "../call/call.js";
import { windowLabel } from "../render/lines.js";
import type { Delivery } from "./delivery.js";
import type { Deliver, Plan } from "./plan.js";
import { type Sending, TOOLKITS } from "./toolkits.js";

const NAMES: Record<Sending, string> = {
  click: "A click",
  menu: "A click that opens a menu",
  wheel: "Scrolling",
  key: "A key",
  chord: "A shortcut",
};

export function sendingOf({ modifiers }: Chord): Sending {
  return modifiers.some((each) => each !== "Shift") ? "chord" : "key";
}

/** Refuses, before anything is sent, what the window's toolkit would not take. */
export async function guardToolkit(call: DesktopCall, window: WindowInfo, sendings: readonly Sending[]): Promise<void> {
  const { name, refuses } = TOOLKITS[await call.desktop.backend.background.toolkit(window.id, call.signal)];
  const refused = sendings.find((sending) => refuses[sending]);
  if (!refused) return;
  const message = `${NAMES[refused]} can't go to ${windowLabel(window)} in the background: ${name} ${refuses[refused]}.`;
  throw new DeskError("unsupported", message, { delivered: "no" });
}

/** Runs `work`, which sends only what is in `sendings`, with the window believing that it has the focus. */
export async function inBackground(
  delivery: Delivery,
  window: WindowInfo,
  sendings: readonly Sending[],
  work: Deliver,
): Promise<void> {
  const { background } = delivery.desktop.backend;
  await guardToolkit(delivery, window, sendings);
  delivery.action.watchFocus(window);
  try {
    await background.attend(window.id, true, delivery.signal);
    await work(delivery.toWindow(window));
  } finally {
    await background.attend(window.id, false, NEVER_ABORTED).catch((error) => {
      if (!hasCode(error, "stale", "interrupted")) throw error;
    });
  }
}

/** Both routes of a plan, for `work` that is made of clickSpot, turnWheel, takeFocus and tap. */
export function byInput(
  window: WindowInfo | undefined,
  sendings: readonly Sending[],
  work: Deliver,
): Pick<Plan, "foreground" | "background"> {
  return { foreground: work, background: window && ((delivery) => inBackground(delivery, window, sendings, work)) };
}
