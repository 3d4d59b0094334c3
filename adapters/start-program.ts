/** Starts a program for `launch`. Its arguments stay text, it gets none of our pipes, and it outlives the daemon. */
import { DeskError } from "../streams/errors.js";
import { quote } from "../streams/text.js";
import { noSuchProgram } from "./launch-target.js";
import { startDetached } from "./linux/launch.js";
import type { Program, Running } from "./program.js";
import { startThroughShell } from "./win32/launch/index.js";

export async function startProgram(program: Program, signal: AbortSignal): Promise<Running> {
  try {
    return await (process.platform === "win32" ? startThroughShell(program, signal) : startDetached(program));
  } catch (cause) {
    if (cause instanceof DeskError) throw cause;
    const { code } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT") throw noSuchProgram(program.command);
    const message = `${quote(program.command)} can't be started (${code}). Pass the full path of an executable.`;
    throw new DeskError("invalid", message, { cause, delivered: "no" });
  }
}
