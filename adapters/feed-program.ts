/** Runs a program with a text on its standard input. No shell sees that text, and its output goes nowhere. */
import { once } from "node:events";
import spawn from "cross-spawn";
import { DeskError } from "../streams/errors.js";
import { quote } from "../streams/text.js";

export interface Feeding {
  /** The program, then its arguments. */
  words: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input: string;
  limitMs: number;
}

/** On Windows a daemon has only a few of the user's variables, and the system has them all. */
async function environmentOf(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  return process.platform === "win32" ? (await import("./win32/launch/environment.js")).userEnvironment() : env;
}

/** Resolves when it has ended well. Past its time it is ended, on Linux with all that it has started. */
export async function feedProgram({
  words: [command = "", ...args],
  cwd,
  env,
  input,
  limitMs,
}: Feeding): Promise<void> {
  const isGroup = process.platform !== "win32";
  const child = spawn(command, args, {
    cwd,
    env: await environmentOf(env),
    stdio: ["pipe", "ignore", "ignore"],
    detached: isGroup,
    windowsHide: true,
  });
  child.unref();
  // A program need not read its input.
  child.stdin?.on("error", () => {}).end(input);
  let isLate = false;
  const deadline = setTimeout(() => {
    isLate = true;
    if (isGroup) process.kill(-(child.pid as number), "SIGKILL");
    else child.kill();
  }, limitMs).unref();
  const [code, signal] = await once(child, "exit")
    .catch((cause: NodeJS.ErrnoException) => {
      const cure = "Give its full path first, and each argument as a text of its own, and check cwd.";
      throw new DeskError("not_found", `${quote(command)} can't be started (${cause.code}). ${cure}`);
    })
    .finally(() => clearTimeout(deadline));
  if (isLate) throw new DeskError("timeout", `${quote(command)} was ended after ${limitMs / 1000} s. Raise timeout_s.`);
  if (code !== 0)
    throw new DeskError("interrupted", `${quote(command)} ended with ${code ?? signal}. Try it in a terminal.`);
}
