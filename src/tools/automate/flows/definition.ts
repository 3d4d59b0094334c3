/** What a flow's file may hold, and the check of its steps, which needs no desktop. */
import { z } from "zod";
import { DeskError, messageOf } from "../../../../streams/errors.js";
import { quote } from "../../../../streams/text.js";
import { isRecord } from "../../../base/values/coerce.js";
import { nearest } from "../../../base/values/nearest.js";
import { allSteps, type FlowStep, MAX_FLOW_STEPS } from "../../../engine/flows/step.js";
import { fill, INPUT_NAME, namesUsedIn, SELECTORS, type Value, type Values } from "../../../engine/flows/template.js";
import type { CheckedStep } from "../../../engine/pipeline/run.js";
import type { StepResult, StepTool } from "../../core/define.js";
import { stepTools } from "../../core/index.js";
import { stepTool } from "../../core/steps.js";
import { waitFor } from "../../core/wait-for.js";
import { parseArguments } from "../../kit/arguments.js";
import { conditionFields } from "../../kit/conditions.js";
import { phrase } from "../../kit/shapes.js";
import { asTask } from "../../kit/tool.js";

const MAX_DEPTH = 4;
const MAX_INPUTS = 100;
export const WAIT_S = 15;
/** The name of the item in a `for_each`. */
export const ITEM = "item";

const invalid = (message: string): DeskError => new DeskError("invalid", message);

export const inputName = z.string().regex(INPUT_NAME, "expected a letter, then letters, digits, _ or -");
const pair = z.tuple([z.number(), z.number()]);
const words = phrase.optional();
const marks = z.strictObject({
  id: words,
  in: words,
  after: words,
  before: words,
  of: z.int().min(0).optional(),
  size: pair.optional(),
});

export const controls = z.object({
  if: z
    .union([phrase, z.strictObject({ ...conditionFields, timeout_s: z.number().min(0).optional() })])
    .optional()
    .describe("A condition, a selector or text, or {{input}}. The step is skipped unless it holds."),
  as: inputName.optional().describe("Keeps the result under this name. For a group it names the item of for_each."),
  for_each: z
    .union([phrase, z.array(z.string())])
    .optional()
    .describe("A list, or the name of an input or a result: its rows or lines, each as {{item}}."),
  steps: z.array(z.looseObject({})).min(1).optional().describe("In place of tool: a group of steps."),
  wait_s: z
    .number()
    .min(0)
    .max(600)
    .optional()
    .describe(`How long its window and target may take to come. Default ${WAIT_S}.`),
  closes: z.boolean().optional().describe("The step must close its window."),
  at: pair.optional().describe("A point, from the top left of the target or of the window's content."),
  to_at: pair.optional().describe("The same for the end of a drag."),
  seen: z
    .strictObject({
      window: z.int().optional(),
      title: words,
      dialog: z.boolean().optional(),
      says: words,
      page: words,
      focus: words,
      target: marks.optional(),
      to_target: marks.optional(),
    })
    .optional()
    .describe("What was there when it was saved. A run stops where that differs; remove a field to drop its check."),
  note: z.string().optional().describe("For whoever reads the file."),
});

export function toolOf({ tool: name }: FlowStep): StepTool {
  if (name !== undefined) return stepTool(stepTools, String(name));
  throw invalid(`A step needs tool (${stepTools.map((each) => each.name).join(", ")}), or steps.`);
}

/** The step of a tool, without what the flow adds. A wait may be as long as a task's. Throws `invalid`. */
export function toolStep(step: FlowStep, inJob = true): CheckedStep<StepResult> {
  const tool = toolOf(step);
  const args = Object.entries(step).filter(
    ([key, value]) => key !== "tool" && !Object.hasOwn(controls.shape, key) && value !== undefined,
  );
  return tool.toStep(parseArguments(asTask(tool), Object.fromEntries(args)) as never, inJob);
}

/** A condition is decided by the step that would wait for it. */
export function conditionStep({ if: condition, window }: FlowStep): FlowStep {
  const fields =
    typeof condition === "string" ? { [condition.includes('"') ? "target" : "text"]: condition } : condition;
  return { tool: waitFor.name, window, timeout_s: 0, ...fields };
}

/** The name, if the text is one placeholder and nothing else. */
export const isPlaceholder = (text: unknown): text is string =>
  typeof text === "string" && /^\{\{[^{}]+\}\}$/.test(text.trim());

export const sourceOf = (text: string): string => namesUsedIn(text)[0] ?? text.trim();

/** Checks a step as it will be once its window and its points have been found. */
export function checkFilled(step: FlowStep, values: Values): void {
  if (step.if !== undefined && !isPlaceholder(step.if))
    toolStep(conditionStep(fill({ if: step.if, window: step.window }, values)));
  if (step.steps) return;
  const filled = fill({ ...step, if: undefined, for_each: undefined }, values);
  toolStep({
    ...filled,
    ...(step.at && { target: undefined, x: 0, y: 0 }),
    ...(step.to_at && { to_target: undefined, to_x: 0, to_y: 0 }),
  });
}

/** Stands for any value, with any column. */
const SAMPLE: Value = { text: "1", fields: { "*": "1" } };

function checkStep(step: FlowStep, known: Set<string>): void {
  parseArguments({ name: "step", input: controls, effect: "reads", unknownArguments: "ignore" }, step);
  const { steps, for_each, note: _, ...own } = step;
  const [foreign] = Object.keys(own).filter((key) => !["if", "as", "window"].includes(key));
  if (steps && foreign) throw invalid(`A group of steps takes no ${quote(foreign, 40)}. Put it on a step inside.`);
  const item = for_each === undefined ? [] : [(steps && step.as) || ITEM];
  const unknown = [
    ...(typeof for_each === "string" ? [sourceOf(for_each)] : namesUsedIn(for_each)).filter((name) => !known.has(name)),
    ...namesUsedIn(own).filter((name) => !known.has(name) && !item.includes(name)),
  ][0];
  if (unknown !== undefined) {
    const guess = nearest(unknown, [...known]);
    throw invalid(
      `{{${unknown}}} is no input, and no earlier step keeps it${guess ? ` (the nearest is "${guess}")` : ""}. Write {{{{ for two braces.`,
    );
  }
  const fixed = ["tool", "action", "keys"].find((key) => namesUsedIn(step[key]).length > 0);
  if (fixed) throw invalid(`${fixed} can't come from an input, which is only ever text.`);
  const ref = SELECTORS.map((key) => /^\s*e\d+\b/.exec(String(step[key] ?? ""))?.[0]).find(Boolean);
  if (ref) throw invalid(`${ref.trim()} is a ref, which means nothing in another run. Write a selector.`);
  const samples = new Map([...known, ...item].map((name) => [name, SAMPLE]));
  checkFilled(step.action === "navigate" && namesUsedIn(step.value)[0] ? { ...step, value: "/" } : step, samples);
}

function checkAll(steps: FlowStep[], known: Set<string>, path: (string | number)[], context: z.RefinementCtx): void {
  for (const [at, step] of steps.entries()) {
    try {
      if (path.length > 2 * MAX_DEPTH) throw invalid(`Groups go ${MAX_DEPTH} deep at most.`);
      checkStep(step, known);
    } catch (error) {
      const message = messageOf(error).replace(/^Bad arguments for \w+: | Correct them and call again\.$|\.$/g, "");
      context.addIssue({ code: "custom", path: [...path, at], message });
      return;
    }
    if (step.steps && step.for_each !== undefined) known.add(step.as ?? ITEM);
    if (step.steps) checkAll(step.steps, known, [...path, at, "steps"], context);
    else if (step.as) known.add(step.as);
  }
}

const input = z.strictObject({
  description: z.string().optional(),
  default: z
    .preprocess((given) => (typeof given === "number" ? String(given) : given), z.string())
    .optional()
    .describe("Without it, the input must be given."),
  example: z.string().optional(),
});

export const flowFields = z.strictObject({
  version: z.literal(1).default(1).describe("The version of this file's format."),
  description: z.string().optional().describe("What it does, for people and for models."),
  inputs: z
    .preprocess(
      (given) => (Array.isArray(given) ? Object.fromEntries(given.map((name) => [name, {}])) : given),
      z.record(inputName, input),
    )
    .refine((inputs) => Object.keys(inputs).length <= MAX_INPUTS, `expected ${MAX_INPUTS} at most`)
    .default({})
    .describe("What differs from run to run. A step says {{name}} for one."),
  steps: z.array(z.looseObject({})).min(1).max(MAX_FLOW_STEPS).describe("Each is a tool's name beside its arguments."),
});

export const flowFile = flowFields.superRefine(({ inputs, steps }, context) => {
  checkAll(steps, new Set(Object.keys(inputs)), ["steps"], context);
  if (context.issues.length === 0 && allSteps(steps).length > MAX_FLOW_STEPS)
    context.addIssue({
      code: "custom",
      path: ["steps"],
      message: `expected ${MAX_FLOW_STEPS} at most, those in groups included`,
    });
});

/** Numbers and booleans are taken as their text. */
export const inputValues = z.preprocess(
  (given) =>
    isRecord(given)
      ? Object.fromEntries(
          Object.entries(given).map(([name, value]) => [
            name,
            Array.isArray(value) ? value.join("\n") : typeof value === "object" ? value : String(value),
          ]),
        )
      : given,
  z.record(z.string(), z.string()),
);
