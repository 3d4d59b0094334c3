/** The process that starts one program. It answers the Program that it is sent, and ends with that one's exit code. */
import { once } from "node:events";
import { type DeskError, toDeskError } from "../../../streams/errors.js";
import type { Likeness, Program } from "../../program.js";
import { withoutHost } from "../../session/environment.js";
import { C, kernel32 } from "../api/programs.js";
import { userEnvironment } from "./environment.js";
import { type Executed, execute } from "./execute.js";
import { startLine } from "./line.js";

export type ShellOutcome = { pid: number; like: Likeness } | Pick<DeskError, "code" | "message" | "data">;

/** Longer than `launch` waits for a window. */
const WATCH_MS = 35_000;

function start(asked: Program): Executed {
  const program = { ...asked, env: userEnvironment() };
  // The shell gives a program this process's environment, so what the daemon put there makes way.
  for (const name of Object.keys(withoutHost(process.env))) delete process.env[name];
  Object.assign(process.env, program.env);
  if (!program.line) return execute(program);
  // Windows searches this process's PATH, and the program gets the one that it is passed.
  process.env.PATH = [process.env.PATH, program.path].join(";");
  return { ...startLine(program, program.line), like: {} };
}

function attempt(program: Program): { outcome: ShellOutcome; handle?: number } {
  try {
    const { handle, ...outcome } = start(program);
    return { outcome, handle };
  } catch (error) {
    const { code, message, data } = toDeskError(error);
    return { outcome: { code, message, data } };
  }
}

const [program] = await once(process, "message");
const { outcome, handle } = attempt(program);
await new Promise((resolve) => process.send?.(outcome, resolve));
const exitCode: [number] = [0];
if (handle && kernel32.WaitForSingleObject(handle, WATCH_MS) === C.WAIT_OBJECT_0) {
  kernel32.GetExitCodeProcess(handle, exitCode);
}
process.exit(exitCode[0] | 0);
