/** The `flow` tool. */
import { z } from "zod";
import { DeskError, unsent } from "../../../../streams/errors.js";
import { quote } from "../../../../streams/text.js";
import { needConnection } from "../../../engine/call/session.js";
import { type Trail, trailOf } from "../../../engine/flows/trail.js";
import type { ToolCall } from "../../kit/call.js";
import { phrase } from "../../kit/shapes.js";
import { DAY_S, defineTool, type Reply } from "../../kit/tool.js";
import { storedName } from "../names.js";
import { inputName, inputValues } from "./definition.js";
import { flowText } from "./files.js";
import { flowFor, list } from "./listing.js";
import { runFlow } from "./run.js";
import { guardWriting, remove, type Saved, type Saving, saveTrail, store } from "./save.js";

/** A step that is begun just before this may wait for its target, and still end within a host's minute. */
const PLAIN_CALL_S = 35;
const TASK_S = 3600;

const timeout = z.number().min(1).max(DAY_S);
const input = z.object({
  action: z
    .enum(["run", "save", "list", "show", "remove", "record", "stop"])
    .optional()
    .describe("Default: run with name, else list."),
  name: storedName.optional().describe("The flow's name."),
  inputs: inputValues
    .optional()
    .describe('For run, each input\'s value. For save, record and stop, what was typed for each: {"customer": "Ada"}.'),
  from: z
    .string()
    .max(40)
    .regex(/^[1-9]\d*(\.[1-9]\d*)*$/, 'expected a step\'s number, such as "3"')
    .optional()
    .describe("For run: the step to go on from."),
  window: z
    .preprocess((given) => (typeof given === "string" ? [given] : given), z.array(phrase.min(1)).max(8))
    .optional()
    .describe("For record: the windows. For run: the one to begin in, if it is another."),
  description: phrase.optional().describe("For save and record: what the flow does."),
  steps: z
    .array(z.looseObject({}))
    .optional()
    .describe("For save: these steps, in place of what you did. {{name}} stands for an input."),
  replace: z.boolean().optional().describe("Replace a flow of that name."),
  timeout_s: timeout
    .default(PLAIN_CALL_S)
    .describe(`For run: it begins no step after this long. Default ${PLAIN_CALL_S}.`),
});
type Arguments = z.output<typeof input>;

function nameIn({ name, action }: Arguments): string {
  if (name === undefined) throw new DeskError("invalid", `${action} needs name.`);
  return name;
}

function typedValues({ inputs = {} }: Arguments): Record<string, string> {
  for (const [name, value] of Object.entries(inputs)) {
    const problem =
      inputName.safeParse(name).error?.issues[0]?.message ?? (value.trim() === "" && "expected what was typed");
    if (problem) throw new DeskError("invalid", `The input ${quote(name, 64)}: ${problem}.`);
  }
  return inputs;
}

const savingOf = (args: Arguments): Saving => ({ ...args, name: nameIn(args), inputs: typedValues(args) });

function save(args: Arguments, call: ToolCall): Saved {
  const saving = savingOf(args);
  const { name, description, inputs } = saving;
  guardWriting(call, saving, args.steps !== undefined);
  if (args.steps) {
    const declared = Object.entries(inputs).map(([key, example]) => [key, { example }]);
    return store(call, name, { description, inputs: Object.fromEntries(declared), steps: args.steps });
  }
  needConnection(call.session, "steps", "those of the flow");
  const notes = call.session.resumes
    ? ["the daemon has been started again, and what was done before that is not in it"]
    : [];
  return saveTrail(call, trailOf(call) as Trail, saving, notes);
}

function show(args: Arguments, call: ToolCall): Saved {
  const flow = flowFor(call, nameIn(args));
  return {
    text: flowText(flow)
      .replace(/^ +"\$schema".*\n/m, "")
      .trimEnd(),
    data: { name: args.name, flow },
  };
}

async function record(args: Arguments, call: ToolCall): Promise<Saved> {
  if (!args.window?.length) throw new DeskError("invalid", "record needs window: those in which the person will work.");
  return (await import("./record.js")).record(call, savingOf(args), args.window);
}

async function stop(args: Arguments, call: ToolCall): Promise<Saved> {
  const {
    session,
    core: { flows },
  } = call;
  if (session.readOnly) throw new DeskError("blocked", "This connection is read-only, so it stops nothing.");
  const isMeant = ({ name }: { name: string }): boolean => args.name === undefined || args.name === name;
  const { recording } = flows;
  if (recording && isMeant(recording)) {
    const saved = await recording.finish(typedValues(args));
    // Another connection may have begun it, in a window that is off limits to this one.
    flowFor(call, recording.name);
    return saved;
  }
  const runs = [...flows.runs].filter(isMeant);
  if (runs.length === 0) throw new DeskError("not_found", "No such flow is running or being recorded.");
  for (const run of runs) run.cancel(new DeskError("cancelled", "It was told to stop."));
  return {
    text: `stopped ${runs.map(({ name }) => quote(name)).join(", ")}`,
    data: { stopped: runs.map(({ name }) => name) },
  };
}

const OTHERS = {
  save,
  show,
  record,
  stop,
  list: (_: Arguments, call: ToolCall) => list(call),
  remove: (args: Arguments, call: ToolCall) => remove(call, nameIn(args)),
};

async function run(args: Arguments, call: ToolCall): Promise<Reply> {
  const action = args.action ?? (args.name === undefined ? "list" : "run");
  if (action !== "run") {
    const { text, data } = await OTHERS[action](args, call);
    return { text, data: () => data };
  }
  const { inputs = {}, from, window, timeout_s } = args;
  let name: string;
  let found: ReturnType<typeof flowFor>;
  try {
    name = nameIn(args);
    found = flowFor(call, name);
  } catch (error) {
    throw unsent(error);
  }
  return runFlow(call, name, found, { inputs, from, window: window?.[0], timeout_s });
}

export const flow = defineTool({
  name: "flow",
  description:
    "Do a job once, then repeat it in one call. save makes a flow of your actions since you last saved; inputs names the " +
    "typed values that will differ. run plays it and gives what it read. Where the screen is not as it was, it stops " +
    "and says where to go on from. record asks the person to show a job in the windows that you name, and stop saves that, or ends a run.",
  input,
  task: {
    input: input.extend({
      timeout_s: timeout.default(TASK_S).describe(`For run: it begins no step after this long. Default ${TASK_S}.`),
    }),
    seconds: ({ action = "run", name, timeout_s }) =>
      action === "run" && name !== undefined ? timeout_s + PLAIN_CALL_S : 0,
  },
  output: z.looseObject({
    name: z.string().optional(),
    file: z.string().optional(),
    completed: z.number().optional(),
    read: z
      .array(
        z.looseObject({
          step: z.string(),
          name: z.string().optional(),
          text: z.string(),
          partial: z.boolean().optional(),
        }),
      )
      .optional(),
    flows: z.array(z.looseObject({ name: z.string(), steps: z.number() })).optional(),
  }),
  effect: "both",
  run,
});
