/** The part of an action that can be planned only once its first part has been sent. */

import { DeskError } from "../../../streams/errors.js";
import { inForeground } from "../pipeline/deliver.js";
import type { Delivery } from "../pipeline/delivery.js";
import { guardPlan } from "../pipeline/guards.js";
import type { Plan, Route } from "../pipeline/plan.js";

export class Sequel {
  private plan?: Plan;

  /** For the plan of the whole action, which answers as its sequel does. */
  readonly outcome: Pick<Plan, "summary" | "verify" | "fields"> = {
    summary: () => this.plan?.summary() ?? "",
    verify: async () => (await this.plan?.verify?.()) ?? "not_performed",
    fields: () => this.plan?.fields?.() ?? {},
  };

  /** Guards the plan, and sends it by the route of the whole action, or by its pattern if it has no such route. */
  async deliver(delivery: Delivery, plan: Plan, route: Route): Promise<void> {
    this.plan = plan;
    await guardPlan(delivery, plan);
    if (route === "foreground" && plan.foreground) return inForeground(delivery, plan.window, plan.foreground);
    const work = plan[route] ?? plan.pattern;
    if (work) return work(delivery);
    const message = `This ${plan.verb} has no ${route} route. Leave route out, to let deskwatch pick.`;
    throw new DeskError("unsupported", message, { delivered: "no" });
  }
}
