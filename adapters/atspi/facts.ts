/** The facts of an element that decide the next step: its range, its level, why it is invalid. */
import type { Facts } from "../../streams/model.js";
import type { NodeId } from "../../streams/ports.js";
import type { Accessible } from "./accessible.js";
import { rounded, tidy } from "./content.js";
import { wording } from "./live.js";
import type { Subject } from "./sight.js";
import { has, RELATION, S } from "./vocabulary.js";

/** Programs give the ends of their number type where they mean no limit. */
const NO_LIMIT = 2 ** 31 - 1;

async function rangeOf(element: Accessible): Promise<Facts> {
  const ends = await Promise.all(["MinimumValue", "MaximumValue"].map((end) => element.get<number>("Value", end)));
  const [min = 0, max = 0] = ends.map((end = 0) => rounded(element, end));
  return min <= max && (min !== 0 || max !== 0) && Math.max(-min, max) < NO_LIMIT ? { min, max } : {};
}

/** `labels` gets the elements whose text is in the facts. */
export async function factsOf({ element, role, basics }: Subject, labels: NodeId[]): Promise<Facts | undefined> {
  const facts: Facts = role === "slider" || role === "spinbutton" ? await rangeOf(element) : {};
  const isRange =
    role === "slider" || role === "progressbar" || (role === "spinbutton" && !has(basics.states, S.editable));
  if (role === "heading" || (isRange && element.profile.showsPages)) {
    const { level, valuetext = "" } = await element.attributes();
    if (role === "heading" && Number(level) > 0) facts.level = Number(level);
    if (isRange && Number.isNaN(Number(valuetext))) facts.text = tidy(valuetext);
  }
  if (has(basics.states, S.invalidEntry)) {
    const [message] = await element.related(RELATION.errorMessage);
    if (message) labels.push(message.id);
    const error = tidy(await (message ? wording(message) : element.description()));
    if (error) facts.error = error;
  }
  return Object.keys(facts).length > 0 ? facts : undefined;
}
