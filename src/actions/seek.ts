/** Scrolling until something shows, or the end is reached. */

import { DeskError, hasCode } from "../../streams/errors.js";
import type { Freshness, Mirror } from "../../streams/mirror/mirror.js";
import { toElement, type View } from "../../streams/mirror/view.js";
import type { Point } from "../../streams/model.js";
import type { Direction, InputState } from "../../streams/ports.js";
import { quote } from "../../streams/text.js";
import { sleep } from "../../streams/wait.js";
import { elementLabel } from "../render/lines.js";
import { elementsOf, type Found, HINTS_ONLY, ON_READ } from "../resolve/look.js";
import { type Selector, select } from "../resolve/selector.js";
import { byInput } from "./background.js";
import { guardDesktop, guardHandsOff } from "./guards.js";
import { isInReach, type PlaceArguments, resolveSpot } from "./place.js";
import { operate, planOn, reach, turnWheel } from "./pointer.js";
import type { Plan, Stage } from "./stage.js";

/** Leaves the job time to settle and answer. */
const SEEK_MS = 25_000;
/** For the application to lay out what scrolled in; the longer one before the end is believed. */
const PAUSE_MS = { moving: 30, still: 200 };
/** Turns of the wheel that must move nothing before it counts as the end. A page may load more meanwhile. */
const STILL_TURNS = 3;
/** Further turns for a match that is still outside the view. In a short list one turn moves only a row. */
const EDGE_TURNS = 3;
/** Elements whose places tell whether anything moved. */
const LANDMARKS = 40;
const SLACK_PX = 4;

const isShown = ({ view }: Found): boolean => !view.states.includes("offscreen");

/** Differs once the content has moved, also where it is a tall picture and the tree stays the same. */
async function position({ core, signal }: Stage, mirror: Mirror): Promise<string> {
  const shown = elementsOf([mirror]).filter(isShown);
  const step = Math.ceil(shown.length / LANDMARKS);
  const ids = shown.filter((_, at) => at % step === 0).map(({ view }) => view.id);
  const places = await core.backend.accessibility.locate(mirror.window, ids, signal);
  return JSON.stringify([ids, places, shown.filter(({ view }) => view.role !== "text").map(({ view }) => view.name)]);
}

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
  stage: Stage,
  args: PlaceArguments & { direction: Direction; ticks: number },
  selector: Selector,
): Promise<Plan> {
  const { watcher, clock } = stage.core;
  const spot = await resolveSpot(stage, args);
  const mirror = spot.window && watcher.mirrors.use(spot.window);
  let found: Found | undefined;
  let atEnd = false;
  /** Gives a match that is out of view, if there is none in view. */
  const look = async (freshness: Freshness): Promise<Found | undefined> => {
    await mirror?.ready(freshness, stage.signal);
    const matches = mirror ? select(elementsOf([mirror]), selector) : [];
    found = matches.find(isShown);
    return found ? undefined : matches[0];
  };
  const jumpTo = async (match: Found): Promise<void> => {
    await operate(stage, match, { kind: "scroll_into_view" });
    await sleep(PAUSE_MS.still, clock, stage.signal);
    await match.mirror.reread(match.view.id, stage.signal);
    await look(HINTS_ONLY);
  };

  const known = await look(ON_READ);
  if (!mirror?.view?.children.length) {
    throw new DeskError("unsupported", "There is no tree to look in here. Scroll without until, and take a shot.");
  }
  const wheel = async (): Promise<void> => {
    const deadline = clock.now() + SEEK_MS;
    const point = await reach(stage, spot);
    let before = await position(stage, mirror);
    for (let still = 0; !found && !atEnd && clock.now() < deadline; atEnd = still === STILL_TURNS) {
      await guardDesktop(stage, null).then((state) => stage.behind || guardStillThere(state, point));
      const seen: View | undefined = mirror.view;
      await turnWheel(stage, args.direction, args.ticks);
      await sleep(still > 0 ? PAUSE_MS.still : PAUSE_MS.moving, clock, stage.signal);
      let near = await look(HINTS_ONLY);
      // Scrolling may raise no event.
      if (!found && mirror.view === seen) near = await look({ maxAgeMs: 0, force: true });
      if (near && near.view.ref !== known?.view.ref) {
        await jumpTo(near).catch((error) => {
          if (!hasCode(error, "unsupported", "stale")) throw error;
        });
      }
      const now = await position(stage, mirror);
      still = now === before ? still + 1 : 0;
      before = now;
    }
    // GTK 3 says that a row shows when it has only reached the edge.
    for (let turns = 0; turns < EDGE_TURNS && found && !(await isInReach(stage, found)); turns++) {
      await turnWheel(stage, args.direction, 1);
      await sleep(PAUSE_MS.still, clock, stage.signal);
      await look(HINTS_ONLY);
    }
  };
  const missed = (): string =>
    atEnd
      ? `to the end, and ${quote(selector.source)} did not show`
      : `for ${SEEK_MS / 1000} s without finding it: call again to go on`;
  return {
    ...planOn(spot),
    verb: "scroll",
    summary: () => (found ? `scrolled to ${elementLabel(found.view)}` : `scrolled ${args.direction} ${missed()}`),
    pattern: found ? async () => {} : known && (() => jumpTo(known)),
    ...byInput(stage, spot.window, ["wheel"], wheel),
    verify: async () => {
      if (!found) await look(ON_READ);
      return !found ? "not_performed" : stage.delivered === "no" ? "preexisting" : "verified";
    },
    fields: () => ({ found: !!found, at_end: atEnd && !found, ...(found && { element: toElement(found.view) }) }),
  };
}
