/** The fields of a condition, as `wait_for`, `expect` and rules take them. */

import { z } from "zod";
import { isRecord } from "../../base/values/coerce.js";
import { parseJson } from "../../base/values/json.js";
import { CONDITION_STATES, type Condition } from "../../engine/conditions/condition.js";
import { parseArguments } from "./arguments.js";
import { phrase, targetArgument, windowArgument } from "./shapes.js";
import { DAY_S } from "./tool.js";

export const conditionFields = {
  target: targetArgument.optional(),
  text: phrase.optional().describe("Text anywhere, or within target."),
  window: windowArgument,
  state: z.enum(CONDITION_STATES).optional().describe("Default present."),
  matches: phrase.optional().describe("Regular expression for a line."),
  above: z.number().optional().describe("Its first number is above this."),
  below: z.number().optional().describe("Or below this."),
  changed: z.boolean().optional().describe("It differs from now."),
  quiet_s: z
    .number()
    .refine((seconds) => seconds > 0 && seconds <= DAY_S, `expected a number above 0, up to ${DAY_S}`)
    .optional()
    .describe("It has not changed for so long."),
};

const input = z.object(conditionFields);

/** An `expect` is a condition if it is the JSON of an object with one of these fields, and otherwise a selector or text. */
export function parseExpect(expect: string): string | Condition {
  const given = parseJson(expect);
  const isCondition = isRecord(given) && Object.keys(given).some((name) => Object.hasOwn(conditionFields, name));
  return isCondition ? parseArguments({ name: "expect", input, effect: "changes" }, given) : expect;
}
