/** Fields that are filled one after another need no wait for quiet in between. They are checked once the last has settled. */
import type { View } from "../../../streams/mirror/view.js";

/** The part of a plan that tells which field it filled, and checks that field again. */
interface Filled {
  element?: View;
  verifyLater?(): Promise<string | undefined>;
}

export class Hurry {
  private typesOn = false;
  private unchecked: Filled[] = [];

  /** Notes whether the step after the current one types too, and sends nothing off. */
  foresee(typesOn: boolean): void {
    this.typesOn = typesOn;
  }

  allows(plan: Filled): boolean {
    return this.typesOn && !!plan.verifyLater;
  }

  /** Keeps the field for later. What was typed into it before no longer counts. */
  putOff(plan: Filled): void {
    this.unchecked = [...this.besides(plan), plan];
  }

  /** After an action that has settled: checks the other fields, and gives a clause for each that has changed. */
  checkAfter(plan: Filled): Promise<(string | undefined)[]> {
    const due = this.besides(plan);
    this.unchecked = [];
    return Promise.all(due.map((each) => each.verifyLater?.()));
  }

  private besides({ element }: Filled): Filled[] {
    return this.unchecked.filter((each) => each.element?.ref !== element?.ref);
  }
}
