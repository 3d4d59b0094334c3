/** `set_value` on a slider that doesn't say that it is one: a bare handle or its track, whose number shows nearby. */

import { DeskError, hasCode } from "../../../streams/errors.js";
import { isActionable, type View } from "../../../streams/mirror/view.js";
import type { LookingCall } from "../call/call.js";
import { takeFocus } from "../input/focus.js";
import { byInput } from "../pipeline/background.js";
import type { Delivery } from "../pipeline/delivery.js";
import { elementLabel } from "../render/lines.js";
import { type Found, HINTS_ONLY } from "../windows/look.js";
import { BURST, dragGear, KEYS, keyGear } from "./gears.js";
import { numbersIn } from "./numbers.js";
import { missed } from "./range.js";
import { approach, type Dial, type Gear, isSame } from "./stepping.js";
import { allBelow, around } from "./surroundings.js";
import { awaited, type Working } from "./widget.js";

/** How many elements on either side of the handle may show its number. */
const REACH = 8;
const CANDIDATES = 8;
const TRIAL_PX = 40;
const MAX_DRAG_PX = 400;

/** The numbers near the handle, the nearest first. They go by their place, since a page may replace a text to change it. */
async function numbersNear(call: LookingCall, handle: Found): Promise<Map<string, number>> {
  await handle.mirror.refresh(HINTS_ONLY, call.signal);
  const shown = [...around(handle, REACH)].filter(([, view]) => view.children.length === 0);
  return new Map(
    shown.flatMap(([place, { value, name }]) =>
      numbersIn(value ?? name).map((number, index): [string, number] => [`${place} ${index}`, number]),
    ),
  );
}

/** Finds the number that moves with a step and comes back with the opposite one, which a clock doesn't. */
async function follower(delivery: Delivery, handle: Found, gear: Gear): Promise<string | undefined> {
  const read = (): Promise<Map<string, number>> => numbersNear(delivery, handle);
  for (const direction of [1, -1]) {
    const before = await read();
    const movedIn = (now: Map<string, number>): string[] =>
      [...before.keys()].filter((place) => now.has(place) && now.get(place) !== before.get(place));
    await gear(direction);
    const moved = movedIn(await awaited(delivery, read, (now) => movedIn(now).length > 0));
    if (moved.length === 0) continue;
    const backIn = (now: Map<string, number>): string | undefined =>
      moved.find((place) => now.get(place) === before.get(place));
    await gear(-direction);
    const place = backIn(await awaited(delivery, read, (now) => backIn(now) !== undefined));
    if (place) return place;
  }
  return undefined;
}

function handleIn({ mirror, view }: Found): Found {
  const inner = allBelow(view).filter((each: View) => isActionable(each) && each.children.length === 0);
  if (inner.length <= 1) return { mirror, view: inner[0] ?? view };
  throw new DeskError("ambiguous", `${elementLabel(view)} has several handles. Pass one of them as target.`, {
    data: { candidates: inner.slice(0, CANDIDATES).map(elementLabel) },
  });
}

/** The ways to move a handle, in the order in which they are tried. */
async function* dialsOf(delivery: Delivery, handle: Found, read: Dial["read"]): AsyncGenerator<Dial> {
  // What has words on it is no handle, and a drag might press it.
  const mayDrag = !delivery.behind && !/\p{L}/u.test(handle.view.name);
  const takesKeys = await takeFocus(delivery, handle).then(
    () => true,
    (error) => (mayDrag && hasCode(error, "unsupported") ? false : Promise.reject(error)),
  );
  const big = keyGear(delivery, handle, KEYS.pages);
  for (const keys of takesKeys ? [KEYS.across, KEYS.upright] : [])
    yield { read, small: [keyGear(delivery, handle, keys)], big, burst: BURST };
  for (const axis of mayDrag ? (["x", "y"] as const) : [])
    yield { read, small: [dragGear(delivery, handle, axis)], burst: MAX_DRAG_PX, trial: TRIAL_PX };
}

export function planHandle(call: LookingCall, found: Found, goal: number): Working {
  const handle = handleIn(found);
  let place = "";
  const number = async (): Promise<number> => (await numbersNear(call, handle)).get(place) ?? Number.NaN;
  const read: Dial["read"] = (isThere) => awaited(call, number, isThere);
  const work = async (delivery: Delivery): Promise<void> => {
    for await (const dial of dialsOf(delivery, handle, read)) {
      const [gear] = dial.small as [Gear];
      place = (await follower(delivery, handle, (times) => gear(times * (dial.trial ?? 1)))) ?? "";
      if (place) return void (await approach(dial, goal));
    }
    const message = `No number near ${elementLabel(handle.view)} follows it, so its value is unknown, and it may have moved. Use drag, and look.`;
    throw new DeskError("unverified", message);
  };
  return {
    ...byInput(found.mirror.window, ["key"], work),
    verify: async () => {
      const now = await read((each) => isSame(each, goal));
      if (isSame(now, goal)) return "verified";
      throw missed(found.view, now, goal, true);
    },
  };
}
