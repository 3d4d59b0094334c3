/** Starts a program for `launch`. Its arguments stay text, it gets none of our pipes, and it outlives the daemon. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { resolve } from "node:path";
import { DeskError } from "../streams/errors.js";
import { quote } from "../streams/text.js";
import { startThroughShell } from "./win32/launch/index.js";

/** Another user's credentials. They go to the system call, and nowhere else. */
export interface Logon {
  user: string;
  domain: string;
  password: string;
  /** `network`: they count only towards other machines. */
  profile: "none" | "load" | "network";
  /** The program gets our user's environment, not that user's. */
  inherits: boolean;
}

export interface CommandLine {
  /** A show command, such as 0 for hidden. */
  show: number;
  logon?: Logon;
}

export interface Program {
  command: string;
  args: string[];
  cwd: string;
  /** On Windows it only names the desktop: the program gets the user's, from the system. */
  env: NodeJS.ProcessEnv;
  /** Further folders in which `command` is looked for, written as a PATH. */
  path?: string;
  /** On Windows, `command` is then a whole command line. */
  line?: CommandLine;
}

export interface Running {
  pid: number;
  /** Its exit code, or the signal that ended it. */
  ended: Promise<number | string>;
  /** Ends our watch over it, and with that the meaning of `ended`. The program goes on. */
  forget(): void;
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

async function startDetached({ command, args, cwd, env, path }: Program): Promise<Running> {
  const folders = command.includes("/") ? [] : [env.PATH, path].join(":").split(":").filter(Boolean);
  const file = folders.map((folder) => resolve(cwd, folder, command)).find(isExecutable) ?? command;
  const child = spawn(file, args, { argv0: command, cwd, env, detached: true, stdio: "ignore" });
  child.unref();
  await once(child, "spawn");
  const ended = once(child, "exit").then(([code, signal]) => code ?? signal);
  return { pid: child.pid as number, ended, forget() {} };
}

export async function startProgram(program: Program, signal: AbortSignal): Promise<Running> {
  try {
    return await (process.platform === "win32" ? startThroughShell(program, signal) : startDetached(program));
  } catch (cause) {
    if (cause instanceof DeskError) throw cause;
    const { command } = program;
    const { code } = cause as NodeJS.ErrnoException;
    const cure = /\s/.test(command)
      ? "command is the program alone: put its arguments in args."
      : "Pass the full path of an executable.";
    const message =
      code === "ENOENT" ? `There is no program ${quote(command)}.` : `${quote(command)} can't be started (${code}).`;
    throw new DeskError(code === "ENOENT" ? "not_found" : "invalid", `${message} ${cure}`, { cause, delivered: "no" });
  }
}
