/** The grammar of `deskwatch flow` and `deskwatch secret`. */
import { type Command, InvalidArgumentError } from "commander";

type Inputs = Record<string, string>;

function addInput(text: string, earlier: Inputs | undefined): Inputs {
  const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError("Write it as KEY=VALUE.");
  return { ...earlier, [name.trim()]: value };
}

export const inputFlag = (help: string): [string, string, typeof addInput] => ["--input <key=value>", help, addInput];

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const TYPED = "a value that you type, which becomes this input";

export function addFlowCommands(program: Command): void {
  const commands = () => import("./commands.js");
  const flow = program.command("flow").description("jobs that are shown once, and then run with no model");
  flow
    .command("record")
    .description("begin to record what you do in the windows that you name")
    .argument("<name>", "the flow's name")
    .requiredOption("--window <window>", "part of a title, or an application's name; repeat it for several", collect)
    .option(...inputFlag(TYPED))
    .option("--description <text>", "what the flow does")
    .option("--force", "replace a flow of that name")
    .action(async (name, options) => (await commands()).record(name, options));
  flow
    .command("stop")
    .description("end the recording and save it, or else cancel the runs")
    .argument("[name]", "only this flow")
    .option(...inputFlag(TYPED))
    .action(async (name, options) => (await commands()).stop(name, options));
  flow
    .command("run")
    .description("run a flow once, or for each row of a CSV file")
    .argument("<name>", "the flow's name")
    .option(...inputFlag("an input's value; repeat it for each"))
    .option("--from <step>", "go on from this step")
    .option("--window <window>", "begin in this window")
    .option("--rows <file>", "a CSV file whose columns are named as the inputs")
    .option("--out <file>", "with --rows: where the results go (default: beside the rows)")
    .option("--keep-going", "with --rows: go on after a row that has stopped")
    .option("--redo <lines>", "with --rows: run the rows in these lines again, apart by commas")
    .option("--dry-run", "check the inputs, and do nothing")
    .option("--json", "print JSON")
    .action(async (name, options) => (await commands()).run(name, options));
  flow
    .command("save")
    .description("check a flow's file, and store it under a name")
    .argument("<name>", "the flow's name")
    .argument("<file>", "its JSON")
    .option("--force", "replace a flow of that name")
    .action(async (name, file, options) => (await commands()).save(name, file, options));
  flow
    .command("list")
    .description("show the saved flows, with their inputs")
    .option("--json", "print JSON")
    .action(async (options) => (await commands()).call("list", undefined, options));
  for (const [action, description] of Object.entries({ show: "print a flow", remove: "remove a flow" })) {
    flow
      .command(action)
      .description(description)
      .argument("<name>", "the flow's name")
      .action(async (name) => (await commands()).call(action, name));
  }
}

export function addSecretCommands(program: Command): void {
  const commands = () => import("./secret.js");
  const secret = program.command("secret").description("passwords in the system's keyring, for `type` and flows");
  secret
    .command("set")
    .description("store a password, which it asks for or reads from stdin")
    .argument("<name>", "what steps call it")
    .requiredOption("--app <name>", "the only application that gets it")
    .option("--site <address>", "in a browser: the only site that gets it")
    .action(async (name, options) => (await commands()).set(name, options));
  secret
    .command("list")
    .description("show each secret's name, and what it is tied to")
    .action(async () => (await commands()).list());
  secret
    .command("remove")
    .description("delete a secret")
    .argument("<name>", "its name")
    .action(async (name) => (await commands()).remove(name));
}
