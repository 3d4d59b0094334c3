/** `deskwatch rule`: the person's rules, which are files. */
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { writeFile } from "atomically";
import { DeskError, messageOf } from "../../streams/errors.js";
import { quote } from "../../streams/text.js";
import { ruleMemoryFile, rulesFolder } from "../base/home.js";
import { note, print } from "../base/output.js";
import { parseJson } from "../base/values/json.js";
import { UsageError } from "../protocol/knock.js";
import { parseRuleFile, ruleFileText } from "../tools/automate/files.js";
import { filesIn, occupant } from "../tools/automate/names.js";
import { type ConditionFlags, whenOf } from "./condition-flags.js";
import { certainHome } from "./daemon-commands.js";
import { checkName } from "./stored-name.js";
import { connect, show } from "./tool-commands.js";

export interface AddFlags extends ConditionFlags {
  once?: boolean;
  atOnce?: boolean;
  cooldownS?: number;
  notify?: string | true;
  steps?: string;
  flow?: string;
  input?: Record<string, string>;
  force?: boolean;
}

async function stepsOf(json: string | undefined): Promise<unknown> {
  if (json === undefined) return undefined;
  const steps = parseJson((json === "-" ? await readAll(process.stdin) : json).trim());
  if (Array.isArray(steps)) return steps;
  const cure = `Write it like '[{"tool": "click", "target": "OK"}]'. If your shell removes the quotes, give - and pipe it in.`;
  throw new UsageError("invalid", `--steps is not a JSON list. ${cure}`);
}

/** Connecting starts a daemon if none runs, and has it read the files. */
export async function list({ json, name }: { json?: boolean; name?: string }): Promise<void> {
  const client = await connect({ tools: "automate", structured: json, readOnly: true });
  await show(await client.call("rule", { action: "list", name }), json);
}

export async function add(name: string, program: string[], flags: AddFlags): Promise<void> {
  checkName(name, "rule");
  const home = certainHome();
  const folder = rulesFolder(home);
  const known = occupant(folder, name);
  if (known && !flags.force) throw new DeskError("invalid", `${known} exists. Pass --force to replace it.`);
  const file = known ?? join(folder, `${name}.json`);
  const run = program.length > 0 ? { run: program, cwd: process.cwd() } : {};
  const then = {
    notify: flags.notify,
    steps: await stepsOf(flags.steps),
    flow: flags.flow,
    inputs: flags.input,
    ...run,
  };
  const { once, atOnce: at_once, cooldownS: cooldown_s } = flags;
  const text = ruleFileText({ when: whenOf(flags), then, once, at_once, cooldown_s });
  try {
    parseRuleFile(text, file);
  } catch (thrown) {
    throw new UsageError("invalid", messageOf(thrown).replace(/^.*?, line \d+: (.*) Correct that line\.$/s, "$1"));
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // An earlier rule of this name may have been removed while no daemon ran to forget it.
  if (!known) rmSync(ruleMemoryFile(home, name), { force: true });
  await writeFile(file, text, { mode: 0o600 });
  note(`wrote ${file}. With \`deskwatch service install\` it is watched from every logon`);
  await list({ name });
}

export async function remove(name: string): Promise<void> {
  const files = filesIn(rulesFolder(certainHome()));
  const file = files.get(name);
  if (!file) {
    const names = [...files.keys()].map((each) => quote(each)).join(", ");
    throw new DeskError(
      "not_found",
      `You have no rule ${quote(name, 64)}. ${names ? `Yours are: ${names}.` : "You have none."}`,
    );
  }
  rmSync(file);
  await print(`removed ${file}`);
}
