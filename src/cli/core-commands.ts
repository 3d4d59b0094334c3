/** A command for each tool of `core`, made from its schema. */
import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import { Command, Option } from "commander";
import { DeskError, messageOf } from "../../streams/errors.js";
import { quote } from "../../streams/text.js";
import { UsageError } from "../protocol/knock.js";
import { coreToolset, steps, stepTools } from "../tools/core/index.js";
import { checkSteps } from "../tools/core/steps.js";
import { parseArguments } from "../tools/kit/arguments.js";
import type { Tool } from "../tools/kit/tool.js";
import { agentOption, DEFAULT_AGENT } from "./agent-flag.js";
import { connect, show } from "./tool-commands.js";
import { type Arguments, argumentsOf, dashed, withToolFlags } from "./tool-flags.js";

const IMAGE_FORMATS: Record<string, string> = { ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg" };
/** A bare word that begins with a dash is taken for a flag, and these commands often get one. */
const DASH_CURES: Record<string, string> = {
  launch: "A program's own flags go after --.",
  type: "A text that begins with a dash goes after --text.",
};
const NEXT_STEP = "then";
const STEP_NAMES = stepTools.map(({ name }) => dashed(name)).join(", ");

interface Options {
  agent?: string;
  json?: boolean;
  out?: string;
  width?: string;
  withShot?: string;
}

/** Each step is read by the flags of its own command. */
function stepsIn(words: string[], program: Command): { tool: string }[] {
  const lines: string[][] = [[]];
  for (const word of words) {
    if (word === NEXT_STEP) lines.push([]);
    else lines.at(-1)?.push(word);
  }
  return lines.map(([name = "", ...rest], at) => {
    const tool = stepTools.find((each) => dashed(each.name) === dashed(name));
    if (!tool) {
      const cure = `Begin each with one of ${STEP_NAMES}. To type the word itself, write --text=${NEXT_STEP}.`;
      throw new UsageError("invalid", `Step ${at + 1}: ${quote(name, 40)} can't be a step. ${cure}`);
    }
    const command = withToolFlags(new Command(name).copyInheritedSettings(program), tool)
      .configureOutput({ outputError: (text, write) => write(`Step ${at + 1}: ${text}`) })
      .showHelpAfterError("The flags of the whole job, such as --agent and --json, go before the first step.");
    return { tool: tool.name, ...argumentsOf(command.parse(rest, { from: "user" }), tool) };
  });
}

function pictureArguments({ out, width, withShot }: Options): Arguments {
  const format = IMAGE_FORMATS[extname(out ?? withShot ?? "").toLowerCase()];
  if (out !== undefined) {
    if (!format) throw new UsageError("invalid", "--out must end in .png, .jpg or .jpeg, which picks the format.");
    return { format, ...(width !== undefined && { max_width: width }) };
  }
  if (withShot === undefined) return {};
  if (format !== "jpeg") throw new UsageError("invalid", "--with-shot must end in .jpg or .jpeg.");
  return { with_shot: true };
}

/** Wrong usage is told before a daemon is started for it. */
function check(tool: Tool, args: Arguments): void {
  try {
    const parsed = parseArguments(tool, args);
    if (tool === steps) checkSteps(stepTools, parsed.steps as { tool: string }[], parsed.window as string | undefined);
  } catch (error) {
    throw new UsageError("invalid", messageOf(error));
  }
}

async function run(tool: Tool, command: Command, program: Command): Promise<void> {
  const options = command.opts<Options>();
  const { agent = DEFAULT_AGENT, json } = options;
  const args = { ...argumentsOf(command, tool), ...pictureArguments(options) };
  if (tool === steps) args.steps = stepsIn(command.args, program);
  check(tool, args);
  const isWait = tool.name === "wait_for";
  const client = await connect({ tools: "core", structured: json || isWait, agent });
  const outcome = await client.call(tool.name, args);
  // The answer comes first, since the action has happened also if its picture can't be saved.
  await show(outcome, json);
  if (isWait && outcome.data?.matched === false) process.exitCode = 1;
  const file = options.out ?? options.withShot;
  if (file === undefined || !outcome.image) return;
  await writeFile(file, outcome.image.data).catch((error) => {
    throw new DeskError("invalid", `The picture was not saved: ${messageOf(error)}. Run shot with another --out.`);
  });
}

/** A tool that has a command already, as `status` and `watch` do, keeps that. */
export function addCoreCommands(program: Command): void {
  const taken = program.commands.map((command) => command.name());
  program.commandsGroup("Looking and acting:");
  for (const tool of coreToolset.tools.filter(({ name }) => !taken.includes(name))) {
    const command = withToolFlags(program.command(dashed(tool.name)), tool)
      .summary(tool.description.replace(/ \(.*?\)/g, "").split(/[.:;] |\.$/)[0] ?? "")
      .description(tool.description)
      .action(() => run(tool, command, program));
    if (tool.name !== command.name()) command.alias(tool.name);
    if (tool === steps)
      command.argument("<steps...>", `Commands apart by the word ${NEXT_STEP}: ${STEP_NAMES}.`).passThroughOptions();
    if (tool.name in DASH_CURES) command.showHelpAfterError(`${DASH_CURES[tool.name]} Add --help to see the usage.`);
    if (tool.name === "shot")
      command
        .requiredOption("--out <file>", "A .png or .jpg file.")
        .addOption(new Option("--width <n>", "The same as --max-width.").conflicts("maxWidth"));
    if ("with_shot" in tool.input.shape) command.option("--with-shot <file>", "Save a picture of the result, as .jpg.");
    if (tool.output) command.option("--json", "Print the structured result.");
    command.addOption(agentOption());
  }
}
