/** `press`: chords for a window, or for an element in it. */

import { type Chord, chordText } from "../../../streams/chords.js";
import { areaName } from "../../../streams/sheet.js";
import type { LookingCall } from "../call/call.js";
import { isNamed } from "../input/aim.js";
import { takeFocus } from "../input/focus.js";
import { tap } from "../input/keys.js";
import { byInput, sendingOf } from "../pipeline/background.js";
import { guardKeys, guardStillInFront } from "../pipeline/guards.js";
import type { Plan } from "../pipeline/plan.js";
import { cellsNamed } from "../query/address.js";
import { resolveTarget } from "../query/target.js";
import { elementLabel, windowLabel } from "../render/lines.js";
import { frameOf, namedOrWorking, workingWindow } from "../windows/naming.js";
import { cellInView, goTo } from "./name-box.js";

export async function planPress(
  call: LookingCall,
  chords: Chord[],
  args: { target?: string; window?: string },
): Promise<Plan> {
  const { watcher, backend } = call.desktop;
  for (const { modifiers, key } of chords) guardKeys(call, [...call.desktop.hands.keys, ...modifiers, key]);
  const addressed = await cellsNamed(call, args);
  const cells = addressed && !cellInView(addressed) ? addressed : undefined;
  const found = cells?.sheet ?? (args.target === undefined ? undefined : await resolveTarget(call, args.target, args));
  // The desktop's own shortcuts work with no window open.
  const anyWindow = args.window !== undefined || workingWindow(call) !== undefined;
  const window = found?.mirror.window ?? (anyWindow ? namedOrWorking(call, args.window) : undefined);
  const where = cells ? areaName(cells.area) : found ? elementLabel(found.view) : window && windowLabel(window);
  return {
    verb: "press",
    isPress: chords.some(({ modifiers, key }) => key === "Enter" || modifiers.some((each) => each !== "Shift")),
    summary: () => `pressed ${chords.map(chordText).join(" ")}${where ? ` in ${where}` : ""}`,
    window,
    named: isNamed(args, found),
    element: found?.view,
    ...byInput(window, chords.map(sendingOf), async (delivery) => {
      if (cells) await goTo(delivery, cells);
      else if (found) await takeFocus(delivery, found);
      for (const [sent, chord] of chords.entries()) {
        if (window && sent > 0) {
          delivery.tell(`${sent} of ${chords.length} chords were sent.`);
          // The application has taken the last chord, which may have closed the window, before the next goes out.
          await backend.windows.ping(frameOf(watcher.list, window).id, call.signal).catch(() => {});
          await guardStillInFront(delivery, (active) => active.pid === window.pid);
        }
        await tap(delivery, chord);
      }
    }),
  };
}
