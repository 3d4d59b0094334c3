/** Starts a program for `launch`. Its arguments stay text, it gets none of our pipes, and it outlives the daemon. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { resolve } from "node:path";
import { DeskError } from "../streams/errors.js";
import { quote } from "../streams/text.js";
import type { Program, Running } from "./program.js";
import { startThroughShell } from "./win32/launch/index.js";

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
