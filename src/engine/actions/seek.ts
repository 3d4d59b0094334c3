/** Scrolling until something shows, or the end is reached. */

import { DeskError, hasCode } from "../../../streams/errors.js";
import type { Freshness, Mirror } from "../../../streams/mirror/mirror.js";
import { toElement } from "../../../streams/mirror/view.js";
import type { Point } from "../../../streams/model.js";
import type { Direction, InputState } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";
import { sleep } from "../../../streams/wait.js";
import { isInReach, resolveSpot, type SpotArguments } from "../input/aim.js";
import { reach, turnWheel } from "../input/mouse.js";
import { operate } from "../input/operate.js";
import type { Action } from "../pipeline/action.js";
import { byInput } from "../pipeline/background.js";
import type { Delivery } from "../pipeline/delivery.js";
import { guardDesktop, guardHandsOff } from "../pipeline/guards.js";
import type { Plan } from "../pipeline/plan.js";
import { type Selector, select } from "../query/selector.js";
import { elementLabel } from "../render/lines.js";
import { elementsOf, type Found, HINTS_ONLY, ON_READ, RESCAN } from "../windows/look.js";
import { leap } from "./leap.js";
import { awaitMore, isShown, overlap, position, uniqueNames } from "./motion.js";
import { planOn } from "./pointer.js";

/** Leaves the job time to settle and answer. */
const SEEK_MS = 25_000;
/** For the application to lay out what scrolled in; the longer one before the end is believed. */
const PAUSE_MS = { moving: 30, still: 200 };
/** Turns of the wheel that must move nothing before it counts as the end. A page may load more meanwhile. */
const STILL_TURNS = 3;
/** Further turns for a match that is still outside the view. In a short list one turn moves only a row. */
const EDGE_TURNS = 3;
const SLACK_PX = 4;
/** Content is at rest if it stands still this long, which outlasts Chromium's holding back of a change. */
const REST_MS = 160;
/** The most looks that wait for that. */
const MAX_REST_LOOKS = 20;
/** The first turn has at most these ticks, since going back over rows that were passed unseen takes a look for each tick. */
const FIRST_TICKS = 3;
/** A turn that keeps more than this share of a list's rows may be a tick longer. */
const AMPLE_OVERLAP = 0.6;
/** Ticks back, one at a time, for what has been passed. */
const MAX_TICKS_BACK = 60;
const BACK: Record<Direction, Direction> = { up: "down", down: "up", left: "right", right: "left" };

/** The wheel acts wherever the pointer is, and with Ctrl held it zooms. */
function guardStillThere(state: InputState, { x, y }: Point): void {
  guardHandsOff(state);
  if (Math.hypot(state.pointer.x - x, state.pointer.y - y) <= SLACK_PX) return;
  throw new DeskError(
    "interrupted",
    "The person moved the pointer, so the scrolling was stopped. Call again to go on.",
  );
}

export async function planSeek(
  action: Action,
  args: SpotArguments & { direction: Direction; ticks: number },
  selector: Selector,
): Promise<Plan> {
  const { watcher } = action.desktop;
  const { clock } = action.core;
  const spot = await resolveSpot(action, args);
  const mirror = spot.window && watcher.mirrors.use(spot.window);
  let found: Found | undefined;
  let atEnd = false;
  let mayHavePassed = false;
  /** Gives a match that is out of view, if there is none in view. */
  const look = async (freshness: Freshness): Promise<Found | undefined> => {
    await mirror?.ready(freshness, action.signal);
    const matches = mirror ? select(elementsOf([mirror]), selector) : [];
    found = matches.find(isShown);
    return found ? undefined : matches[0];
  };
  /** Smooth scrolling goes on after the wheel has stopped, and takes along what had just come into view. */
  const rest = async (within: Mirror, stillLooks = 2): Promise<Found | undefined> => {
    const seen = within.view;
    let near: Found | undefined;
    let before = await position(action, within);
    for (let looks = 0, still = 0; still < stillLooks && looks < MAX_REST_LOOKS; looks++) {
      await sleep(REST_MS, clock, action.signal);
      near = await look(HINTS_ONLY);
      // Scrolling may raise no event.
      if (looks === 0 && within.view === seen && !within.isSlow) near = await look(RESCAN);
      const now = await position(action, within);
      still = now === before ? still + 1 : 0;
      before = now;
    }
    return near;
  };
  const jumpTo = async (delivery: Delivery, match: Found): Promise<void> => {
    await operate(delivery, match, { kind: "scroll_into_view" });
    await rest(match.mirror);
    await match.mirror.reread(match.view.id, action.signal);
    await look(HINTS_ONLY);
  };

  const known = await look(ON_READ);
  if (!mirror?.view?.children.length) {
    throw new DeskError("unsupported", "There is no tree to look in here. Scroll without until, and take a shot.");
  }
  const wheel = async (delivery: Delivery): Promise<void> => {
    const deadline = clock.now() + SEEK_MS;
    const point = await reach(delivery, spot);
    const turn = async (direction: Direction, ticks: number): Promise<void> => {
      await guardDesktop(action, null).then((state) => delivery.behind || guardStillThere(state, point));
      await turnWheel(delivery, direction, ticks);
    };
    const fetch = async (near: Found | undefined): Promise<void> => {
      if (!near || near.view.ref === known?.view.ref) return;
      await jumpTo(delivery, near).catch((error) => {
        if (!hasCode(error, "unsupported", "stale")) throw error;
      });
    };
    const goBack = async (isFarEnough: () => boolean): Promise<void> => {
      for (let ticks = 0; ticks < MAX_TICKS_BACK && !found && !isFarEnough() && clock.now() < deadline; ticks++) {
        await turn(BACK[args.direction], 1);
        await fetch(await rest(mirror, 1));
        if (found) await fetch(await rest(mirror));
      }
    };
    if (!found && (await leap(delivery, mirror, selector))) await fetch(await rest(mirror));
    let [ticks, mostTicks] = [Math.min(args.ticks, FIRST_TICKS), args.ticks];
    /** Once rows have been passed unseen, each turn comes to rest before the next. */
    let isCareful = false;
    let before = await position(action, mirror);
    for (let still = 0; !found && !atEnd && clock.now() < deadline; atEnd = still === STILL_TURNS) {
      if (still === STILL_TURNS - 1) await awaitMore(action, mirror);
      const [seen, names] = [mirror.view, uniqueNames(mirror)];
      await turn(args.direction, ticks);
      await sleep(still > 0 ? PAUSE_MS.still : PAUSE_MS.moving, clock, action.signal);
      let near = await (isCareful ? rest(mirror, 1) : look(HINTS_ONLY));
      // Scrolling may raise no event.
      if (!found && mirror.view === seen) near = await look(RESCAN);
      await fetch(near);
      const kept = overlap(mirror, names);
      if (found) {
        await fetch(await rest(mirror));
        await goBack(() => false);
      } else if (kept === 0) {
        if (isCareful && ticks === 1) mayHavePassed = true;
        else {
          await fetch(await rest(mirror));
          await goBack(() => overlap(mirror, names) > 0);
        }
        if (isCareful) mostTicks = Math.max(1, ticks - 1);
        [ticks, isCareful] = [Math.max(1, ticks >> 1), true];
      } else if (kept > AMPLE_OVERLAP) ticks = Math.min(mostTicks, ticks + 1);
      const now = await position(action, mirror);
      still = now === before ? still + 1 : 0;
      before = now;
    }
    // GTK 3 says that a row shows when it has only reached the edge.
    for (let turns = 0; turns < EDGE_TURNS && found && !(await isInReach(action, found)); turns++) {
      await turnWheel(delivery, args.direction, 1);
      await rest(mirror);
    }
  };
  const missed = (): string => {
    if (!atEnd) return `for ${SEEK_MS / 1000} s without finding it: call again to go on`;
    const doubt = mayHavePassed ? ", but one tick passes more than a view, so it may have been missed. Use read" : "";
    return `to the end, and ${quote(selector.source)} did not show${doubt}`;
  };
  return {
    ...planOn(spot),
    verb: "scroll",
    whileDisabled: true,
    summary: () => (found ? `scrolled to ${elementLabel(found.view)}` : `scrolled ${args.direction} ${missed()}`),
    pattern: found ? async () => {} : known && ((delivery) => jumpTo(delivery, known)),
    ...byInput(spot.window, ["wheel"], wheel),
    verify: async () => {
      const shown = found;
      await look(ON_READ);
      if (shown && !found) {
        const message = `${elementLabel(shown.view)} came into view, and has left it again. Call again once the list is at rest.`;
        throw new DeskError("unverified", message);
      }
      return !found ? "not_performed" : action.delivered === "no" ? "preexisting" : "verified";
    },
    fields: () => ({ found: !!found, at_end: atEnd && !found, ...(found && { element: toElement(found.view) }) }),
  };
}
