/** Moving the pointer, clicking and turning the wheel, by real input or in the background. */

import type { Point } from "../../../streams/model.js";
import type { Button, Direction, Modifier } from "../../../streams/ports.js";
import { sleep } from "../../../streams/wait.js";
import { guardUnderWay, inAbortCorner } from "../pipeline/guards.js";
import type { Stage } from "../pipeline/stage.js";
import { send } from "../pipeline/stage.js";
import type { Spot } from "./aim.js";
import { aim, aimBehind } from "./aim.js";
import { naturalMs, naturalPath, straightPath } from "./path.js";

const WHEEL_GAP_MS = 20;
const STEPS_PER_GUARD = 10;

/** Moves the pointer along the path in `ms`. `check` gets every few points, before the pointer is there. */
export async function follow(
  stage: Stage,
  path: Point[],
  ms: number,
  check?: (point: Point) => Promise<void>,
): Promise<void> {
  const { backend } = stage.desktop;
  const { clock } = stage.core;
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
  const { input } = stage.desktop.backend;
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
  const { hands, backend } = stage.desktop;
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

export async function turnWheel(
  stage: Stage,
  direction: Direction,
  ticks: number,
  gapMs = WHEEL_GAP_MS,
): Promise<void> {
  const { backend } = stage.desktop;
  const { clock } = stage.core;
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
