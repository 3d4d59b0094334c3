/** What a rule is, as an agent passes it and as the person's file has it. */

import { z } from "zod";
import { DeskError, messageOf } from "../../../streams/errors.js";
import { mimoSessionId } from "../../base/config/settings.js";
import { finderOf, soughtOf } from "../../engine/conditions/condition.js";
import { namesUsedIn } from "../../engine/flows/template.js";
import { RULE_KINDS, type When } from "../../engine/rules/source.js";
import { stepTools } from "../core/index.js";
import { checkSteps, stepList } from "../core/steps.js";
import { conditionFields } from "../kit/conditions.js";
import { phrase } from "../kit/shapes.js";
import { DAY_S } from "../kit/tool.js";
import { inputValues } from "./flows/definition.js";
import { storedName } from "./names.js";

const MAX_ARGUMENTS = 100;

const EVENTS: Record<string, string[] | undefined> = {
  focus: [],
  window: ["opened", "closed", "changed"],
  announcement: ["live_region", "announcement", "notification"],
  activity: ["present", "away", "locked", "paused", "idle", "queued", "running", "done", "error", "waiting_for_focus"],
};

const whenFields = z.strictObject({
  ...conditionFields,
  kind: z.enum(RULE_KINDS).optional().describe("Fire on such events instead. window, text and matches filter them."),
  event: phrase.optional().describe("With kind: opened, closed, away, or MiMo's idle (a turn's end) or permission."),
  session: mimoSessionId.optional().describe("With kind mimo: the session's id."),
});

function checkWhen(when: When): void {
  const invalid = (message: string): DeskError => new DeskError("invalid", message);
  const { kind, event, session } = when;
  if (when.window?.trim() === "") throw invalid("window is empty. Give a part of a title, or a program's name");
  if (session !== undefined && kind !== "mimo") throw invalid('session needs "kind": "mimo"');
  if (kind === undefined) {
    if (event !== undefined) throw invalid("event needs kind");
    return void soughtOf(when);
  }
  finderOf(when);
  const foreign = (["target", "state", "changed", "quiet_s"] as const).find((field) => when[field] !== undefined);
  if (foreign) throw invalid(`${foreign} is about what a window shows, and kind about events. Leave one of them out`);
  if (when.window !== undefined && (kind === "mimo" || kind === "activity"))
    throw invalid(`${kind} events have no window. Leave it out`);
  const names = EVENTS[kind];
  if (event !== undefined && names && !names.includes(event))
    throw invalid(
      `there is no such event of the kind ${kind}. ${names[0] ? `Use ${names.join(", ")}` : "Leave it out"}`,
    );
}

/** Makes what `check` throws an issue of the schema, which then has its place in a file. */
function checkedBy<T>(check: (value: T) => unknown): (value: T, context: z.RefinementCtx) => void {
  return (value, context) => {
    try {
      check(value);
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error).replace(/( No step was run)?\.$/, "") });
    }
  };
}

export const whenSchema = whenFields.superRefine(checkedBy(checkWhen));

export const agentActions = z.strictObject({
  notify: z
    .preprocess((given) => (typeof given === "boolean" ? String(given) : given), phrase)
    .optional()
    .describe('Show the person a notification: this text, or "true" for what matched.'),
  steps: stepList.superRefine(checkedBy((steps) => checkSteps(stepTools, steps))).optional(),
  flow: storedName.optional().describe("Run this saved flow."),
  inputs: inputValues.optional().describe("For flow. {{match}} is what matched, and {{title}} its window's title."),
});

const personActions = agentActions.extend({
  run: z
    .array(z.string().refine((word) => !word.includes("\0"), "expected no NUL character"))
    .min(1)
    .max(MAX_ARGUMENTS)
    .refine(([program]) => program !== "", "expected a program first")
    .optional()
    .describe("A program and its arguments. It gets the event as JSON on its standard input, and no shell."),
  cwd: z.string().optional().describe("The folder in which it runs. Default: your home folder."),
  timeout_s: z.number().positive().max(DAY_S).optional().describe("It is ended after this long. Default 3600."),
});

export const ruleManners = {
  once: z.boolean().optional().describe("End after the first firing."),
  at_once: z.boolean().optional().describe("Also fire for what holds already."),
  cooldown_s: z.number().min(0).max(DAY_S).optional().describe("Least time between firings. Default 0."),
};

export interface Definition extends z.output<z.ZodObject<typeof ruleManners>> {
  when: When;
  then?: z.output<typeof personActions>;
}

/** Steps with no window would go to whichever is active when the rule fires. */
export function checkAim({ when, then }: Definition): void {
  if (then?.inputs && then.flow === undefined) throw new DeskError("invalid", "inputs needs flow.");
  const unknown = namesUsedIn(then?.inputs).find((name) => name !== "match" && name !== "title");
  if (unknown) throw new DeskError("invalid", `A rule has no {{${unknown}}}. Use {{match}} or {{title}}.`);
  if (when.window !== undefined || when.kind === "focus" || when.kind === "window") return;
  if (when.kind === undefined) throw new DeskError("invalid", "when needs window: its title, or its program's name.");
  const steps = then?.steps ?? [];
  const launched = steps.findIndex(({ tool, window }) => tool === "launch" || window !== undefined);
  const takesWindow = ({ tool }: { tool: string }): boolean =>
    stepTools.some(({ name, input }) => name === tool && "window" in input.shape);
  if (steps.slice(0, launched < 0 ? undefined : launched).some(takesWindow))
    throw new DeskError("invalid", `${when.kind} events may have no window, so the first step must name one.`);
}

export const ruleFileFields = z.strictObject({
  version: z.literal(1).default(1).describe("The version of this file's format."),
  name: z.string().optional().describe("The same as the file's name, without .json."),
  description: z.string().optional().describe("For whoever reads the file."),
  when: whenSchema.describe("What to watch for. All its fields must hold together."),
  then: personActions.optional().describe("What to do, besides the event."),
  ...ruleManners,
});

export const ruleFile = ruleFileFields.superRefine(checkedBy(checkAim));
