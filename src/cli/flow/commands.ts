/** `deskwatch flow`. */
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { flowsFolder } from "../../base/home.js";
import { note, print } from "../../base/output.js";
import { UsageError } from "../../protocol/knock.js";
import { readFlow, readFlowFile, writeFlow } from "../../tools/automate/flows/files.js";
import { valuesOf } from "../../tools/automate/flows/run.js";
import { stepLines } from "../../tools/automate/flows/save.js";
import { occupant } from "../../tools/automate/names.js";
import { certainHome } from "../daemon-commands.js";
import { checkName } from "../stored-name.js";
import { connect, show } from "../tool-commands.js";
import { type BatchFlags, RUN_S, runRows } from "./batch.js";
import { ProgressLine } from "./progress.js";

type Inputs = Record<string, string>;

export async function call(
  action: string,
  name?: string,
  { json, ...args }: { json?: boolean; inputs?: Inputs } = {},
): Promise<void> {
  const client = await connect({ tools: "automate", structured: json });
  await show(await client.call("flow", { action, name, ...args }), json);
}

export const stop = (name: string | undefined, { input }: { input?: Inputs }): Promise<void> =>
  call("stop", name, { inputs: input });

interface RecordFlags {
  window: string[];
  input?: Inputs;
  description?: string;
  force?: boolean;
}

/** Whoever types this command is the person, so it answers the daemon's question by itself. */
export async function record(name: string, { window, input: inputs, description, force }: RecordFlags): Promise<void> {
  const client = await connect({ tools: "automate" }, (mcp) => {
    mcp.registerCapabilities({ elicitation: { form: {} } });
    mcp.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: {} }));
  });
  await show(await client.call("flow", { action: "record", name, window, inputs, description, replace: force }), false);
  note("do the job now, at your usual pace. Then run `deskwatch flow stop`");
}

export async function save(name: string, file: string, { force }: { force?: boolean }): Promise<void> {
  checkName(name, "flow");
  const folder = flowsFolder(certainHome());
  if (occupant(folder, name) && !force)
    throw new DeskError("invalid", `There is a flow ${quote(name)}. Pass --force to replace it.`);
  await print(`wrote ${writeFlow(folder, name, readFlowFile(file))}`);
}

interface RunFlags extends Partial<BatchFlags> {
  from?: string;
}

export async function run(name: string, flags: RunFlags): Promise<void> {
  const { rows, from, input: inputs = {}, window, json } = flags;
  if (rows === undefined && (flags.out ?? flags.keepGoing ?? flags.redo))
    throw new UsageError("invalid", "--out, --keep-going and --redo need --rows.");
  if (rows !== undefined && from !== undefined)
    throw new UsageError("invalid", "--from is for one run. Finish that row by itself, with --input.");
  const flow = readFlow(flowsFolder(certainHome()), name);
  if (rows !== undefined) return runRows(name, flow, { ...flags, rows });
  if (flags.dryRun) {
    valuesOf(flow, inputs);
    return print(["the inputs fit. It would do:", ...stepLines(flow.steps)].join("\n"));
  }
  const client = await connect({ tools: "automate", structured: json });
  const line = new ProgressLine();
  const args = { action: "run", name, inputs, from, window, timeout_s: RUN_S };
  const outcome = await client
    .call("flow", args, { onprogress: ({ message = "" }) => line.show(message) })
    .finally(() => line.clear());
  await show(outcome, json);
}
