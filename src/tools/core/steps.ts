import { z } from "zod";
import { DeskError, toDeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import type { Stage } from "../../engine/pipeline/stage.js";
import { MAX_RUN_MS } from "../../engine/scheduler/scheduler.js";
import { parseArguments } from "../kit/arguments.js";
import { actionResult, phrase, windowArgument, withShot } from "../kit/shapes.js";
import { defineTool, type Tool } from "../kit/tool.js";
import { runChecked, type StepResult, type StepTool, type Work } from "./define.js";

const MAX_STEPS = 50;

interface Step extends Work {
  tool: string;
}

function check(
  tools: readonly StepTool[],
  { tool: name, ...raw }: { tool: string },
  number: number,
  window?: string,
): Step {
  try {
    const tool = tools.find((each) => each.name === name);
    if (!tool)
      throw new DeskError(
        "invalid",
        `${quote(name, 40)} can't be a step. Use ${tools.map((each) => each.name).join(", ")}.`,
      );
    const inherited = window !== undefined && "window" in tool.input.shape ? { window } : {};
    return { tool: name, ...tool.toStep(parseArguments(tool, { ...inherited, ...raw }) as never) };
  } catch (thrown) {
    const { code, message } = toDeskError(thrown);
    throw new DeskError(code, `Step ${number}: ${message} No step was run.`, { data: { completed: 0 } });
  }
}

async function runAll(stage: Stage, steps: Step[]): Promise<StepResult> {
  const results: StepResult[] = [];
  let delivered = false;
  const lines = (): string[] => results.map(({ text }, at) => `${at + 1}. ${text}`);
  for (const [at, { tool, run }] of steps.entries()) {
    stage.progress(`step ${at + 1} of ${steps.length}: ${tool}`);
    stage.delivered = "no";
    stage.more = at < steps.length - 1;
    try {
      const result = await run(stage);
      if (result.data.matched === false && tool === "wait_for") throw new DeskError("timeout", result.text);
      results.push({ ...result, data: { tool, ...result.data } });
      delivered ||= stage.delivered !== "no";
    } catch (thrown) {
      const { code, message, data, cause } = toDeskError(thrown);
      const step = { step: at + 1, step_delivered: stage.delivered, completed: at, results: lines() };
      if (delivered) stage.delivered = "yes";
      throw new DeskError(code, `Step ${at + 1} (${tool}): ${message}`, { data: { ...data, ...step }, cause });
    }
  }
  if (delivered) stage.delivered = "yes";
  const settled = results.findLast((result) => result.settled !== undefined)?.settled ?? true;
  return {
    text: lines().join("\n"),
    data: { ok: true, settled, results: results.map(({ data }) => data), completed: results.length },
    settled,
  };
}

export function defineSteps(tools: readonly StepTool[]): Tool {
  return defineTool({
    name: "steps",
    description:
      `Run up to ${MAX_STEPS} steps in one call, with no other input in between. ` +
      `All are checked first; the first failure stops the rest; all must end within ${MAX_RUN_MS / 1000} s. Answers with one net diff.`,
    input: z.object({
      steps: z
        .array(z.looseObject({ tool: phrase.describe(tools.map(({ name }) => name).join(", ")) }))
        .min(1)
        .max(MAX_STEPS)
        .describe('Each is a tool\'s name beside its arguments: {"tool": "type", "target": "Name", "text": "Ada"}.'),
      window: windowArgument.describe("For the steps that name none."),
      with_shot: withShot,
    }),
    output: actionResult
      .omit({ route: true, verification: true })
      .extend({ results: z.array(z.looseObject({ tool: z.string() })), completed: z.number() }),
    effect: "changes",
    run: (args, call) =>
      runChecked(
        call,
        "steps",
        [args, ...args.steps].some(({ with_shot }) => String(with_shot) === "true"),
        () => {
          const steps = args.steps.map((step, at) => check(tools, step, at + 1, args.window));
          return { run: (stage) => runAll(stage, steps), isolations: steps.flatMap((step) => step.isolations ?? []) };
        },
      ),
  });
}
