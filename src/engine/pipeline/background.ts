/** The background route: while `stage.behind` is set, clicks and keys go to that window as messages. */

import type { Chord } from "../../../streams/chords.js";
import { DeskError, hasCode } from "../../../streams/errors.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";
import { windowLabel } from "../render/lines.js";
import { Bystander } from "./bystander.js";
import type { Stage } from "./stage.js";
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
export async function guardToolkit(stage: Stage, window: WindowInfo, sendings: readonly Sending[]): Promise<void> {
  const { name, refuses } = TOOLKITS[await stage.desktop.backend.background.toolkit(window.id, stage.signal)];
  const refused = sendings.find((sending) => refuses[sending]);
  if (!refused) return;
  const message = `${NAMES[refused]} can't go to ${windowLabel(window)} in the background: ${name} ${refuses[refused]}.`;
  throw new DeskError("unsupported", message, { delivered: "no" });
}

/** Runs `work`, which sends only what is in `sendings`, with the window believing that it has the focus. */
export async function inBackground(
  stage: Stage,
  window: WindowInfo,
  sendings: readonly Sending[],
  work: () => Promise<void>,
): Promise<void> {
  const { background } = stage.desktop.backend;
  await guardToolkit(stage, window, sendings);
  if (stage.behind?.id === window.id) return work();
  stage.bystander ??= new Bystander(stage, window);
  try {
    stage.behind = window;
    await background.attend(window.id, true, stage.signal);
    await work();
  } finally {
    stage.behind = undefined;
    await background.attend(window.id, false, NEVER_ABORTED).catch((error) => {
      if (!hasCode(error, "stale", "interrupted")) throw error;
    });
  }
}

/** Both routes of a plan, for `work` that is made of clickSpot, turnWheel, takeFocus and tap. */
export function byInput(
  stage: Stage,
  window: WindowInfo | undefined,
  sendings: readonly Sending[],
  work: () => Promise<void>,
): { foreground: typeof work; background?: typeof work } {
  return { foreground: work, background: window && (() => inBackground(stage, window, sendings, work)) };
}
