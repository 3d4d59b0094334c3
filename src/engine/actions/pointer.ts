import type { ElementAction, Role } from "../../../streams/model.js";
import type { Direction } from "../../../streams/ports.js";
import { inMenu, type PlaceArguments, resolveSpot, type Spot } from "../input/aim.js";
import type { Approach, Press } from "../input/mouse.js";
import { clickSpot, reach, turnWheel } from "../input/mouse.js";
import { operate } from "../input/operate.js";
import { byInput } from "../pipeline/background.js";
import type { Plan, Stage } from "../pipeline/stage.js";
import type { Sending } from "../pipeline/toolkits.js";
import { plural } from "../render/lines.js";
import { checkClick, patternEqualsClick } from "./click-effect.js";

const OPENS_MENU: ReadonlySet<Role> = new Set(["menu", "combobox"]);
const CLICK_ACTIONS = ["invoke", "toggle", "select", "expand", "collapse"] as const satisfies ElementAction[];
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
