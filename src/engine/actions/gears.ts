/** The means of stepping a widget: its keys, the buttons beside it, and dragging it. */

import { DeskError } from "../../../streams/errors.js";
import { isActionable, type View } from "../../../streams/mirror/view.js";
import type { Key } from "../../../streams/ports.js";
import { fold } from "../../../streams/text.js";
import { sleep } from "../../../streams/wait.js";
import { spotOf } from "../input/aim.js";
import { hasFocus } from "../input/focus.js";
import { clickSpot, reach } from "../input/mouse.js";
import { straightPath } from "../input/path.js";
import type { Delivery } from "../pipeline/delivery.js";
import { elementLabel } from "../render/lines.js";
import type { Found } from "../windows/look.js";
import { hold } from "./drag.js";
import type { Gear } from "./stepping.js";
import { around, guardNext, pressKey } from "./widget.js";

export const BURST = 25;
/** Up, then down. */
export const KEYS = {
  across: ["Right", "Left"],
  upright: ["Up", "Down"],
  pages: ["PageUp", "PageDown"],
} as const satisfies Record<string, readonly [Key, Key]>;

const UP = /^[+▲▴↑]$|\b(incre\w*|up|plus|more|add|next)\b/;
const DOWN = /^[-−–▼▾↓]$|\b(decre\w*|down|minus|less|fewer|remove|subtract|prev\w*)\b/;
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

/** Only a pair counts, each of which says which way it goes: any other button beside a field may send its form. */
export function buttonGear(delivery: Delivery, found: Found): Gear | undefined {
  const button = (words: RegExp): View | undefined =>
    [...around(found, BUTTON_REACH).values()].find(
      (view) => view.value === undefined && isActionable(view) && words.test(fold(view.name || (view.hint ?? ""))),
    );
  if (!button(UP) || !button(DOWN) || button(UP) === button(DOWN)) return undefined;
  return async (times) => {
    for (let count = 0; count < Math.abs(times); count++) {
      const view = button(times > 0 ? UP : DOWN);
      if (!view || view.states.includes("disabled")) return;
      await guardNext(delivery, found);
      await clickSpot(delivery, spotOf({ ...found, view }));
    }
  };
}

/** A step is one pixel. The pointer stays in the widget's window. */
export function dragGear(delivery: Delivery, handle: Found, axis: "x" | "y"): Gear {
  return async (pixels) => {
    await guardNext(delivery, handle);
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
