/** The command line's grammar. Each command loads its own code when it runs. */
import { Command, CommanderError, InvalidArgumentError } from "commander";
import { parseDuration } from "../../streams/duration.js";
import { messageOf } from "../../streams/errors.js";
import { isCursor } from "../../streams/journal.js";
import { KINDS, type Kind } from "../../streams/model.js";
import { VERSION } from "../base/package.js";
import { agentOption } from "./agent-flag.js";
import { withConditionFlags } from "./condition-flags.js";
import { reportFailure } from "./failure.js";
import { addFlowCommands, addSecretCommands, inputFlag } from "./flow/grammar.js";
import { serve } from "./serve.js";
import { SERVE_FLAGS } from "./serve-flags.js";

const WINDOW_FLAG = ["--window <window>", "a window's id, or part of its title or application name"] as const;
/** The longest that a timer can wait. */
const MAX_SECONDS = 2_000_000;

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

function seconds(text: string): number {
  const value = Number(text);
  if (!(value > 0 && value <= MAX_SECONDS))
    throw new InvalidArgumentError(`Give a number above 0, up to ${MAX_SECONDS}.`);
  return value;
}

function since(text: string): string {
  try {
    if (!isCursor(text)) parseDuration(text, "a cursor");
    return text;
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

function kinds(text: string): Kind[] {
  const names = (text.toLowerCase().match(/[^\s,]+/g) ?? []) as Kind[];
  if (names.length > 0 && names.every((name) => KINDS.includes(name))) return names;
  throw new InvalidArgumentError(`Choose from: ${KINDS.join(", ")}.`);
}

function addDaemonCommands(program: Command): void {
  const commands = () => import("./daemon-commands.js");
  const relay = program
    .command("serve")
    .description("serve MCP on stdin and stdout, for a host to start, or over HTTP");
  for (const [name, flag] of Object.entries(SERVE_FLAGS)) {
    relay.option("value" in flag ? `--${name} <${flag.value}>` : `--${name}`, flag.help);
  }
  relay.action(serve);
  program
    .command("daemon")
    .description("run the daemon in the foreground, until it is stopped")
    .option("--verbose", "log at the level debug")
    .action(async (options) => (await commands()).daemon(options));
  program
    .command("stop")
    .description("stop the daemon, and wait until it is gone")
    .action(async () => (await commands()).stop());
  program
    .command("pause")
    .description("cancel all actions, and refuse new ones until `resume`")
    .action(async () => (await commands()).pause());
  program
    .command("resume")
    .description("allow actions again, and let rules that were held fire")
    .action(async () => (await commands()).resume());
  program
    .command("config")
    .description("print the settings in force, as JSON")
    .option("--init", "write a commented config file, if there is none")
    .action(async (options) => (await import("./config.js")).config(options));
}

function addToolCommands(program: Command): void {
  const commands = () => import("./tool-commands.js");
  program
    .command("status")
    .description("show the running daemon's state; exit 1 if none runs")
    .option("--json", "print JSON")
    .action(async (options) => (await commands()).status(options));
  program
    .command("watch")
    .description("print the desktop's events as they happen")
    .option("--seconds <n>", "stop after this long", seconds)
    .option("--kinds <list>", `only these: ${KINDS.join(", ")}`, kinds)
    .option(...WINDOW_FLAG)
    .option("--target <selector>", "only what happens in this element")
    .option("--since <duration>", "begin this long ago (90s, 5m), or at a cursor", since)
    .option("--net", "print the net change since then, or since the last such command, and end")
    .option("--timeout-s <n>", "with --net: wait this long for news", seconds)
    .option("--max-events <n>", "with --net: read at most this many events", count)
    .addOption(agentOption())
    .option("--json", "print one JSON event on each line")
    .action(async (options) => (await import("./watch.js")).watch(options));
  program
    .command("report")
    .description("write a timeline of the journal, or of an archive with its frames, as one HTML file")
    .option("--out <file>", "where to write it", "deskwatch-report.html")
    .option("--workspace <dir>", "report this workspace's archive")
    .option("--data-dir <dir>", SERVE_FLAGS["data-dir"].help)
    .option("--session <id>", "the archive's session (default: the latest)")
    .action(async (options) => (await import("./report/command.js")).report(options));
  program
    .command("call")
    .description("call any tool")
    .argument("<tool>", "its name")
    .argument("[json]", "its arguments as a JSON object, or - to read that from stdin")
    .option("--json", "print the structured result")
    .addOption(agentOption())
    .action(async (tool, json, options) => (await commands()).call(tool, json, options));
}

function addRuleCommands(program: Command): void {
  const commands = () => import("./rule.js");
  withConditionFlags(program.command("wait"))
    .description("wait until a condition holds, and print what matched as JSON")
    .option("--timeout <seconds>", "give up after this long, with exit code 1", seconds)
    .action(async (options) => (await import("./wait.js")).wait(options));
  const rule = program.command("rule").description("your own rules, which watch and act with no agent connected");
  withConditionFlags(rule.command("add"))
    .description("write a rule's file, and start it")
    .argument("<name>", "its name")
    .argument("[program...]", "after --: a program to run, which gets the event as JSON on its standard input")
    .option("--notify [text]", "show a notification with this text, or with what matched")
    .option("--steps <json>", "run these steps, or with - those from stdin")
    .option("--flow <name>", "run this saved flow")
    .option(...inputFlag("an input of that flow; {{match}} is what matched"))
    .option("--once", "end after the first firing")
    .option("--at-once", "also fire for what holds already")
    .option("--cooldown-s <n>", "the least time between two firings", seconds)
    .option("--force", "replace a rule of that name")
    .action(async (name, words, options) => (await commands()).add(name, words, options));
  rule
    .command("list")
    .description("show each rule: what it sees, when it last fired, and why it last failed")
    .option("--json", "print JSON")
    .action(async (options) => (await commands()).list(options));
  rule
    .command("remove")
    .description("delete a rule's file")
    .argument("<name>", "its name")
    .action(async (name) => (await commands()).remove(name));
}

function addInstallCommands(program: Command): void {
  const commands = () => import("./install/command.js");
  const hostHelp = "mimo, opencode, codex, claude-desktop, claude-code, cursor, vscode or gemini";
  const configFlag = ["--config <file>", "the host's config file, if it is not in its usual place"] as const;
  program
    .command("install")
    .description("register deskwatch with a host; without one, list the hosts that are found")
    .argument("[host]", hostHelp)
    .option(...configFlag)
    .option("--tools <list>", SERVE_FLAGS.tools.help)
    .option("--read-only", SERVE_FLAGS["read-only"].help)
    .option("--only <apps>", SERVE_FLAGS.only.help)
    .option("--with-skill", "also install a short skill that teaches the agent to use it")
    .option("--force", "replace an entry or a skill that differs")
    .option("--dry-run", "print the entry, and change nothing")
    .action(async (host, options) => (await commands()).install(host, options));
  program
    .command("uninstall")
    .description("remove deskwatch from a host")
    .argument("<host>", hostHelp)
    .option(...configFlag)
    .action(async (host, options) => (await commands()).uninstall(host, options));
}

function addTrialCommands(program: Command): void {
  program
    .command("doctor")
    .description("try each part on a window of deskwatch's own, and say how to mend what fails")
    .option("--self-test", "also run a short conformance suite, for a bug report")
    .option("--install-extension", "on GNOME: install deskwatch's Shell extension, and do nothing else")
    .option("--json", "print JSON")
    .action(async (options) => (await import("./doctor/doctor.js")).doctor(options));
  program
    .command("demo")
    .description("show deskwatch at work on an application that it starts itself")
    .action(async () => (await import("./demo/demo.js")).demo());
}

function addServiceCommands(program: Command): void {
  const commands = () => import("./service.js");
  const service = program.command("service").description("keep the daemon running from every logon");
  service
    .command("install")
    .description("register the service, start it, and check that its daemon answers")
    .option("--dry-run", "print what would be written, and change nothing")
    .action(async (options) => (await commands()).install(options));
  service
    .command("uninstall")
    .description("stop the service and remove it")
    .action(async () => (await commands()).uninstall());
  service
    .command("start")
    .description("start the service, and check that its daemon answers")
    .action(async () => (await commands()).start());
  service
    .command("stop")
    .description("stop the service, and keep it stopped until `service start`")
    .action(async () => (await commands()).stop());
  service
    .command("status")
    .description("show the service's state; exit 1 unless its daemon answers")
    .option("--json", "print JSON")
    .action(async (options) => (await commands()).status(options));
}

/** The tools' schemas take a while to load, so they are left out where `name` is one of the other commands. */
export async function createProgram(name?: string): Promise<Command> {
  const program = new Command("deskwatch")
    .description("A live view of the desktop for AI agents, and a safe way to act on it, over MCP.")
    .version(VERSION)
    .showHelpAfterError("Add --help to see the usage.")
    .enablePositionalOptions()
    .exitOverride();
  addDaemonCommands(program);
  addToolCommands(program);
  addRuleCommands(program);
  addFlowCommands(program);
  addSecretCommands(program);
  addInstallCommands(program);
  addServiceCommands(program);
  addTrialCommands(program);
  if (!program.commands.some((command) => command.name() === name))
    (await import("./core-commands.js")).addCoreCommands(program);
  return program;
}

export async function runProgram(args: string[]): Promise<void> {
  // The reader has seen enough, as `head` does. Ending the process cancels its calls.
  process.stdout.on("error", () => process.exit());
  try {
    await (await createProgram(args[0])).parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else reportFailure(error);
  }
}
