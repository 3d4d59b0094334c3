/** Starting programs from a command line. */

import type { z } from "zod";
import type { Logon, Running } from "../../../../adapters/program.js";
import { DeskError } from "../../../../streams/errors.js";
import { quote } from "../../../../streams/text.js";
import { inTime } from "../../../../streams/wait.js";
import { splitCommandLine } from "../../../engine/actions/command-line.js";
import { startIn } from "../../../engine/actions/launch.js";
import { guardLaunch } from "../../../engine/actions/launch-guard.js";
import type { Tool } from "../../kit/tool.js";
import { act, tool, type Use } from "./define.js";
import { requireAllowed } from "./permission.js";
import { int, string } from "./values.js";

const RUN_WAIT_MS = 30_000;
const MAX_SHOW = 11;
/** By AutoIt's logon flag. With 4 added, the program gets our environment rather than the user's. */
const PROFILES = ["none", "load", "network"] as const;
const INHERITS = 4;

const input = {
  program: string.describe("A command line. No shell reads it; quote a path that has spaces."),
  workingDir: string.optional().describe("Its working folder."),
  showFlag: int.default(1).describe("On Windows: 0 hidden, 1 normal, 3 maximized, 6 minimized."),
};
const logonInput = {
  user: string.describe("The account's name."),
  domain: string.describe("Its domain, or this computer's name."),
  password: string.describe("It is never logged."),
  logonFlag: int.describe("0 no profile, 1 with the profile, 2 for the network only; plus 4 to keep this environment."),
  ...input,
};

type Run = z.output<z.ZodObject<typeof input>>;
type RunAs = z.output<z.ZodObject<typeof logonInput>>;

function logonOf(use: Use, { user, domain, password, logonFlag }: RunAs): Logon {
  requireAllowed(use, "allow_run_as");
  if (process.platform !== "win32") {
    throw new DeskError(
      "unsupported",
      "Only Windows starts a program from another user's password. Use run with pkexec or sudo.",
    );
  }
  const profile = PROFILES[logonFlag & ~INHERITS];
  if (!profile) throw new DeskError("invalid", "logonFlag is 0, 1 or 2, with or without 4 added.");
  return { user, domain, password, profile, inherits: (logonFlag & INHERITS) !== 0 };
}

async function begin(use: Use, { program, workingDir, showFlag }: Run, logon?: Logon): Promise<Running> {
  if (showFlag < 0 || showFlag > MAX_SHOW) throw new DeskError("invalid", `showFlag is 0 to ${MAX_SHOW}.`);
  if (program.includes("\0")) throw new DeskError("invalid", "A command can't hold a NUL character. Remove it.");
  const [command = "", ...args] = process.platform === "win32" ? [program.trim()] : splitCommandLine(program, "posix");
  if (command === "") throw new DeskError("invalid", "program is empty. Pass a command line.");
  let running: Running | undefined;
  try {
    await act(use, async (call) => {
      const launch = { command, args, cwd: workingDir, line: { show: showFlag, logon } };
      await guardLaunch(call, launch);
      return {
        verb: logon ? "run_as" : "run",
        application: null,
        pattern: async (delivery) => {
          // Without accessibility the program still starts.
          await call.desktop.backend.accessibility.enable(call.signal).catch(() => {});
          running = await delivery.achieve(startIn(call, launch));
        },
      };
    });
  } catch (error) {
    running?.forget();
    throw error;
  }
  return running as Running;
}

async function run(use: Use, args: Run, logon?: Logon): Promise<string> {
  const { pid, forget } = await begin(use, args, logon);
  forget();
  return `Started ${quote(args.program)}; process ID: ${pid}`;
}

/** Only the start is a job: the program's own windows may need actions before it can end. */
async function runWait(use: Use, args: Run, logon?: Logon): Promise<string> {
  const { pid, ended, forget } = await begin(use, args, logon);
  try {
    if (await inTime(RUN_WAIT_MS, use.core.clock, use.signal, () => ended)) {
      return `${quote(args.program)} has ended; exit code: ${await ended}`;
    }
  } finally {
    forget();
  }
  const message = `Process ${pid} still runs after ${RUN_WAIT_MS / 1000} s. Use processWaitClose; don't start it again.`;
  throw new DeskError("timeout", message, { delivered: "yes" });
}

const AS_ANOTHER = 'as another user. Windows only, and refused unless the person has set "allow_run_as".';

export const programTools: Tool[] = [
  tool({
    name: "run",
    description: "Start a program, and give its process id. Use winWait for its window.",
    input,
    effect: "changes",
    run: (args, use) => run(use, args),
  }),
  tool({
    name: "runWait",
    description: "Start a program, and wait up to 30 s for its exit code. Other calls go on meanwhile.",
    input,
    effect: "changes",
    otherwise: "exit code: 1",
    run: (args, use) => runWait(use, args),
  }),
  tool({
    name: "runAs",
    description: `As run, ${AS_ANOTHER}`,
    input: logonInput,
    effect: "changes",
    otherwise: "process ID: 0",
    run: async (args, use) => run(use, args, logonOf(use, args)),
  }),
  tool({
    name: "runAsWait",
    description: `As runWait, ${AS_ANOTHER}`,
    input: logonInput,
    effect: "changes",
    otherwise: "exit code: 1",
    run: async (args, use) => runWait(use, args, logonOf(use, args)),
  }),
];
