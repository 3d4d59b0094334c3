/** The means of stepping a widget: its keys, the buttons beside it, and dragging it. */

import { DeskError } from "../../../streams/errors.js";
import { isActionable, type View, wordingOf } from "../../../streams/mirror/view.js";
import type { Key } from "../../../streams/ports.js";
import { fold } from "../../../streams/text.js";
import { sleep } from "../../../streams/wait.js";
import { spotOf } from "../input/aim.js";
import { guardNext, hasFocus } from "../input/focus.js";
import { clickSpot, reach } from "../input/mouse.js";
import { straightPath } from "../input/path.js";
import type { Delivery } from "../pipeline/delivery.js";
import { elementLabel } from "../render/lines.js";
import { pressKey } from "../typing/keying.js";
import type { Found } from "../windows/look.js";
import { hold } from "./drag.js";
import type { Gear } from "./stepping.js";
import { around } from "./surroundings.js";

export const BURST = 25;
/** Up, then down. */
export const KEYS = {
  across: ["Right", "Left"],
  upright: ["Up", "Down"],
  pages: ["PageUp", "PageDown"],
} as const satisfies Record<string, readonly [Key, Key]>;

/** The words for up and for down, and whether the rest of a button's name will do. */
const PAIRS: { up: RegExp; down: RegExp; takes(rest: string[], field: string): boolean }[] = [
  { up: /^([+▲▴↑]|plus|incre\w+)$/, down: /^([-−–▼▾↓]|minus|decre\w+)$/, takes: () => true },
  {
    up: /^(up|more)$/,
    down: /^(down|less|fewer)$/,
    takes: (rest, field) => rest.length === 0 || namesField(rest, field),
  },
  // Alone, these are the buttons of a wizard or of a list.
  { up: /^(add|next)$/, down: /^(remove|subtract|prev|previous)$/, takes: namesField },
];
const FILLERS = /^(icon|arrow|chevron|caret|angle|button|btn|spin|spinner|step|value|one|an?)$/;
const BUTTON_REACH = 2;
const DRAG_MS = 80;
const DWELL_MS = 40;
/** After a drag, the numbers that it passed are still being told, and the handle's new place is not yet. */
const LANDING_MS = 300;
/** A drag goes this far past its end first, since a widget may take a short one for a click. */
const OVERSHOOT_PX = 8;

/** The widget must have the focus. */
export function keyGear(delivery: Delivery, found: Found, [up, down]: readonly [Key, Key]): Gear {
  return async (times) => {
    if (!(await hasFocus(delivery, found))) {
      const message = `The focus has left ${elementLabel(found.view)}, so the rest was not sent. Look before you go on.`;
      throw new DeskError("interrupted", message);
    }
    await pressKey(delivery, found, times > 0 ? up : down, Math.abs(times));
  };
}

/** As "adult" does in "Add adult", beside "Adults". */
function namesField(rest: string[], field: string): boolean {
  return rest.length > 0 && rest.every((word) => field.includes(word.replace(/s$/, "")));
}

/**
 * The buttons that step the field up and down. Only a pair counts whose names differ in nothing but the direction: any
 * other button beside a field may send its form.
 */
export function stepperButtons(field: View, near: View[]): [View, View] | undefined {
  const buttons = near
    .filter((view) => view.value === undefined && isActionable(view))
    .map((view) => ({ view, words: fold(view.name || (view.hint ?? "")).split(" ") }));
  for (const { up, down, takes } of PAIRS) {
    const [more, less] = [up, down].map((way) => {
      const { view, words = [] } = buttons.find((each) => each.words.some((word) => way.test(word))) ?? {};
      return view && { view, rest: words.filter((word) => !way.test(word) && !FILLERS.test(word)) };
    });
    if (!more || !less || more.rest.join() !== less.rest.join()) continue;
    if (takes(more.rest, fold(wordingOf(field)))) return [more.view, less.view];
  }
  return undefined;
}

export function buttonGear(delivery: Delivery, found: Found): Gear | undefined {
  const pair = (): View[] | undefined => stepperButtons(found.view, [...around(found, BUTTON_REACH).values()]);
  if (!pair()) return undefined;
  return async (times) => {
    for (let count = 0; count < Math.abs(times); count++) {
      const view = pair()?.[times > 0 ? 0 : 1];
      if (!view || view.states.includes("disabled")) return;
      await guardNext(delivery, found.mirror.window);
      await clickSpot(delivery, spotOf({ ...found, view }));
    }
  };
}

/** A step is one pixel. The pointer stays in the widget's window. */
export function dragGear(delivery: Delivery, handle: Found, axis: "x" | "y"): Gear {
  return async (pixels) => {
    await guardNext(delivery, handle.mirror.window);
    const start = await reach(delivery, spotOf(handle));
    const { client } = handle.mirror.window;
    const last = client[axis] + (axis === "x" ? client.width : client.height) - 1;
    const ends = [pixels + Math.sign(pixels) * OVERSHOOT_PX, pixels].map((by) => ({
      ...start,
      [axis]: Math.max(client[axis], Math.min(last, start[axis] + by)),
    }));
    const path = straightPath([start, ...ends], DRAG_MS);
    await hold(delivery, { path, ms: DRAG_MS, button: "left", pickupMs: DWELL_MS, dropMs: DWELL_MS });
    await sleep(LANDING_MS, delivery.core.clock, delivery.signal);
  };
}
