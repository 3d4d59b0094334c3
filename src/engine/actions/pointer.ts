/** Clicking, hovering and scrolling. */
import type { View } from "../../../streams/mirror/view.js";
import type { ElementAction, Point, Role } from "../../../streams/model.js";
import type { Button, Direction, Modifier, Operation } from "../../../streams/ports.js";
import { sleep } from "../../../streams/wait.js";
import { aim, aimBehind, inMenu, type PlaceArguments, resolveSpot, type Spot } from "../input/aim.js";
import { naturalMs, naturalPath, straightPath } from "../input/path.js";
import { byInput } from "../pipeline/background.js";
import { guardUnderWay, inAbortCorner } from "../pipeline/guards.js";
import { type Plan, type Stage, send } from "../pipeline/stage.js";
import type { Sending } from "../pipeline/toolkits.js";
import { plural } from "../render/lines.js";
import type { Found } from "../windows/look.js";
import { checkClick, patternEqualsClick } from "./click-effect.js";

const OPENS_MENU: ReadonlySet<Role> = new Set(["menu", "combobox"]);
const CLICK_ACTIONS = ["invoke", "toggle", "select", "expand", "collapse"] as const satisfies ElementAction[];
const WHEEL_GAP_MS = 20;
const STEPS_PER_GUARD = 10;

export function operate(
  stage: Stage,
  { mirror, view }: { mirror: Found["mirror"]; view: Pick<View, "id"> },
  operation: Operation,
): Promise<void> {
  return send(stage, () =>
    stage.core.backend.accessibility.perform(mirror.window.id, view.id, operation, stage.signal),
  );
}

/** Moves the pointer along the path in `ms`. `check` gets every few points, before the pointer is there. */
export async function follow(
  stage: Stage,
  path: Point[],
  ms: number,
  check?: (point: Point) => Promise<void>,
): Promise<void> {
  const { clock, backend } = stage.core;
  const started = clock.now();
  const monitors = await backend.windows.monitors(stage.signal);
  for (const [step, point] of path.entries()) {
    const early = started + (ms * (step + 1)) / path.length - clock.now();
    if (early > 0) await sleep(early, clock, stage.signal);
    if (step % STEPS_PER_GUARD === STEPS_PER_GUARD - 1) await Promise.all([guardUnderWay(stage), check?.(point)]);
    if (!inAbortCorner(point, monitors, stage.anyCorner)) await backend.input.move(point, stage.signal);
  }
}

/** How the pointer gets to its place. By default it jumps. */
export interface Approach {
  natural?: boolean;
  /** In a straight line, taking this long. */
  glideMs?: number;
}

/** Brings the pointer onto the spot. */
export async function reach(stage: Stage, spot: Spot, { natural, glideMs }: Approach = {}): Promise<Point> {
  if (stage.behind) {
    stage.pointerBehind = await aimBehind(stage, spot, stage.behind);
    return stage.pointerBehind;
  }
  const { input } = stage.core.backend;
  let point = await aim(stage, spot);
  if (natural || glideMs) {
    const { pointer } = await input.state(null, stage.signal);
    if (glideMs) await follow(stage, straightPath([pointer, point], glideMs), glideMs);
    else await follow(stage, naturalPath(pointer, point, Math.random), naturalMs(pointer, point));
    // The way took a while, and things move under a passing pointer.
    point = await aim(stage, spot);
  }
  await stage.invariant?.();
  await input.move(point, stage.signal);
  return point;
}

export interface Press extends Approach {
  button?: Button;
  count?: number;
  modifiers?: Modifier[];
}

export async function clickSpot(stage: Stage, spot: Spot, press: Press = {}): Promise<void> {
  const { button = "left", count = 1, modifiers = [] } = press;
  const { hands, backend } = stage.core;
  if (stage.behind) {
    const to = { window: stage.behind.id };
    const at = await reach(stage, spot);
    return send(stage, () => backend.background.button(to, { at, button, count, modifiers }, stage.signal));
  }
  await reach(stage, spot, press);
  await hands.holding(modifiers, stage.signal, async () => {
    for (let click = 0; click < count; click++) {
      await send(stage, () => hands.button(button, true, stage.signal));
      await hands.button(button, false, stage.signal);
    }
  });
}

export function planOn({ window, named, found }: Spot): Pick<Plan, "window" | "named" | "element"> {
  return { window, named, element: found?.view };
}

/** Both routes of a click. */
export function byClick(stage: Stage, spot: Spot, press: Press = {}): Pick<Plan, "foreground" | "background"> {
  const { found, window } = spot;
  const opensMenu = found && (inMenu(found) || (OPENS_MENU.has(found.view.role) && !found.view.editable));
  const sendings: Sending[] = opensMenu ? ["click", "menu"] : ["click"];
  return byInput(stage, press.natural ? undefined : window, sendings, () => clickSpot(stage, spot, press));
}

export async function planClick(stage: Stage, args: PlaceArguments & Press): Promise<Plan> {
  return planClickOn(stage, await resolveSpot(stage, args), args);
}

export function planClickOn(stage: Stage, spot: Spot, args: Press): Plan {
  const { found } = spot;
  const { button = "left", count = 1, modifiers = [], natural } = args;
  const plain = button === "left" && count === 1 && modifiers.length === 0 && !natural;
  const kind = plain ? CLICK_ACTIONS.find((action) => found?.view.actions.includes(action)) : undefined;
  const how = `${["", "", "double-", "triple-"][count]}${button === "left" ? "" : `${button}-`}`;
  return {
    ...planOn(spot),
    verb: "click",
    isPress: !found?.view.editable,
    summary: () => `${how}clicked ${spot.label}`,
    pattern: found && kind && (() => operate(stage, found, { kind })),
    patternIsPartial: !found || !patternEqualsClick(found),
    ...byClick(stage, spot, args),
    verify: found && button === "left" && count === 1 && modifiers.length === 0 ? checkClick(stage, found) : undefined,
  };
}

export async function planMove(stage: Stage, args: PlaceArguments & Approach): Promise<Plan> {
  const spot = await resolveSpot(stage, args);
  return {
    ...planOn(spot),
    input: "none",
    verb: "move",
    summary: () => `moved to ${spot.label}`,
    foreground: async () => {
      await reach(stage, spot, args);
      stage.delivered = "yes";
    },
  };
}

export async function turnWheel(
  stage: Stage,
  direction: Direction,
  ticks: number,
  gapMs = WHEEL_GAP_MS,
): Promise<void> {
  const { backend, clock } = stage.core;
  const { behind, pointerBehind: at, signal } = stage;
  const notch = (): Promise<void> =>
    behind && at
      ? backend.background.wheel({ window: behind.id }, { at, direction, modifiers: [] }, signal)
      : backend.input.wheel(direction, signal);
  for (let tick = 0; tick < ticks; tick++) {
    await sleep(gapMs, clock, stage.signal);
    await stage.invariant?.();
    await send(stage, notch);
    stage.howFar = `${tick + 1} of ${ticks} ticks were sent.`;
  }
  stage.howFar = undefined;
}

export async function planScroll(
  stage: Stage,
  args: PlaceArguments & Approach & { direction: Direction; ticks: number; gapMs?: number },
): Promise<Plan> {
  const spot = await resolveSpot(stage, args);
  return {
    ...planOn(spot),
    verb: "scroll",
    summary: () => `scrolled ${args.direction} ${plural(args.ticks, "tick")} at ${spot.label}`,
    ...byInput(stage, spot.window, ["wheel"], async () => {
      await reach(stage, spot, args);
      await turnWheel(stage, args.direction, args.ticks, args.gapMs);
    }),
  };
}
