/** The part of an action that can be planned only once its first part has been sent. */

import { deliver } from "../pipeline/deliver.js";
import type { Delivery } from "../pipeline/delivery.js";
import { guardPlan } from "../pipeline/guards.js";
import type { Plan, Route } from "../pipeline/plan.js";

export class Sequel {
  private plan?: Plan;
  private route?: Route;

  /** For the plan of the whole action, which answers as its sequel does. Input counts for more than a pattern. */
  readonly outcome: Pick<Plan, "summary" | "verify" | "fields" | "routeTaken"> = {
    summary: () => this.plan?.summary() ?? "",
    verify: async () => (await this.plan?.verify?.()) ?? "not_performed",
    fields: () => this.plan?.fields?.() ?? {},
    routeTaken: () => (this.route === "pattern" ? undefined : this.route),
  };

  /** Guards the plan, and sends it as if it stood alone. If it lacks the route that was asked for, its pattern will do. */
  async deliver(delivery: Delivery, plan: Plan, asked: Route | "auto" = delivery.asked): Promise<void> {
    this.plan = plan;
    await guardPlan(delivery, plan);
    const isLacking = asked !== "auto" && !plan[asked] && plan.pattern;
    this.route = await deliver(delivery.action, plan, isLacking ? "pattern" : asked);
  }
}
