/** Starting a program is using it. A connection that may use only some must not start others by way of those. */
import { win32 } from "node:path";
import { schemeOf } from "../../../adapters/launch-target.js";
import type { Program } from "../../../adapters/program.js";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import type { Call } from "../call/call.js";
import { type Application, ELSEWHERE, levelOf } from "../desktops/levels.js";
import { guardUse, mayUse } from "../pipeline/permission.js";
import { splitCommandLine } from "./command-line.js";

/** An option may name a module to load or a command to run. */
const OPTION = process.platform === "win32" ? /^\s*[-+@/]/ : /^\s*[-+@]/;
const PLAIN_SCHEMES = [undefined, "http", "https", "file"];

type Launch = Pick<Program, "command" | "args" | "line"> & { cwd?: string };

/** What in the request may start another program than the one that it names, as a clause. */
function wayRound(call: Call, command: string, args: string[], cwd: string | undefined): string | undefined {
  const isListedPath = win32.isAbsolute(command) && mayUse(call, { app: "", aliases: [command] });
  if (/[\\/:]/.test(command) && !isListedPath) return "a path or an address may be any program";
  if (cwd !== undefined) return "a working folder may hold other code";
  const odd = args.find((each) => OPTION.test(each) || !PLAIN_SCHEMES.includes(schemeOf(each)));
  return odd === undefined ? undefined : `${quote(odd, 60)} may make it start another`;
}

export async function guardLaunch(call: Call, launch: Launch): Promise<void> {
  const isLine = launch.line && process.platform === "win32";
  const [command = "", ...args] = isLine
    ? splitCommandLine(launch.command, "windows")
    : [launch.command, ...launch.args];
  const application: Application = { app: win32.basename(command).replace(/\.exe$/i, ""), exe: command };
  await guardUse(call, application);
  const why = mayUse(call, ELSEWHERE) ? undefined : wayRound(call, command, args, launch.cwd);
  if (!why) return;
  if (levelOf(ELSEWHERE, call.session.settings()) === "ask") return void (await guardUse(call, ELSEWHERE));
  throw new DeskError(
    "blocked",
    `This connection may use only some applications, and ${why}. Pass the program's name, with files or web addresses as args.`,
  );
}
