/** Choosing an action's one route. */
import { EMPTY } from "rxjs";
import { DeskError, hasCode } from "../../streams/errors.js";
import type { WindowInfo } from "../../streams/ports.js";
import { foregroundForbidden, guardForeground, whyNoForeground } from "./guards.js";
import type { Plan, Route, Stage } from "./stage.js";

/** Best first. A pattern that does less than input would is the last resort. */
function routesFor(stage: Stage, plan: Plan): Route[] {
  const byInput = plan.foreground && !whyNoForeground(stage) ? "foreground" : "background";
  if (!plan.patternIsPartial) return plan[byInput] ? ["pattern", byInput] : ["pattern"];
  return [byInput, "pattern"];
}

/** Adds to the background route's refusal what would work instead. */
function withCure(stage: Stage, plan: Plan, refusal: DeskError, tried: Route[]): DeskError {
  const obstacle = whyNoForeground(stage);
  const routes = (["pattern", "foreground"] as const).filter(
    (route) => plan[route] && !tried.includes(route) && !(route === "foreground" && obstacle),
  );
  const cure =
    routes.length > 0
      ? `Use route ${routes.map((route) => `"${route}"`).join(" or ")}.`
      : `Route "foreground" would work, but ${obstacle}. Use act, or a target that has a pattern.`;
  return new DeskError("unsupported", `${refusal.message} ${cure}`, { data: { routes } });
}

/** Runs `work`, which sends real input, with the window in front and under all the guards of real input. */
export async function inForeground(
  stage: Stage,
  window: WindowInfo | undefined,
  work: () => Promise<void>,
): Promise<void> {
  const { person, scheduler, desktop } = stage.core;
  // Escape on the person's desktop says nothing about an isolated one.
  const onEscape = (desktop ? EMPTY : person.escapes$).subscribe(() =>
    scheduler.cancelRunning(new DeskError("cancelled", "The person pressed Escape. Ask them before you go on.")),
  );
  try {
    await guardForeground(stage, window);
    await work();
  } finally {
    onEscape.unsubscribe();
  }
}

export async function deliver(stage: Stage, plan: Plan, asked: Route | "auto" = "auto"): Promise<Route> {
  if (asked !== "auto" && !plan[asked]) {
    throw new DeskError(
      "unsupported",
      `This ${plan.verb} has no ${asked} route. Leave route out, to let deskwatch pick.`,
    );
  }
  const routes = asked === "auto" ? routesFor(stage, plan).filter((route) => plan[route]) : [asked];
  let refusal: DeskError | undefined;
  for (const route of routes) {
    try {
      const work = async (): Promise<void> => plan[route]?.();
      await (route === "foreground" ? inForeground(stage, plan.window, work) : work());
      return route;
    } catch (error) {
      // Only a refusal before anything was sent leaves another route open: else text could be typed twice.
      if (!hasCode(error, "unsupported") || stage.delivered !== "no") throw error;
      if (route === "background" && plan.foreground) refusal = withCure(stage, plan, error, routes);
      else if (!refusal || routes[0] !== "background") refusal = error;
    }
  }
  const onlyRealInputIsLeft = asked === "auto" && plan.foreground && !plan.background && whyNoForeground(stage);
  throw refusal && !onlyRealInputIsLeft ? refusal : foregroundForbidden(stage);
}
