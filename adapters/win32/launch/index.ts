import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { fromEvent, map, race, throwError, timeout } from "rxjs";
import { DeskError, hasCode } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { first } from "../../../streams/wait.js";
import type { Program, Running } from "../../program.js";
import { withoutHost } from "../../session/environment.js";
import { onDesktop } from "../desktop/index.js";
import type { ShellOutcome } from "./shell.js";

const SHELL = fileURLToPath(new URL("./shell.js", import.meta.url));
const START_MS = 20_000;

/**
 * Starts a program as the Run dialog would, from a short-lived process. That has a console without a window, which the
 * program and its own children share, so that none of them opens one.
 */
export async function startThroughShell(program: Program, signal: AbortSignal): Promise<Running> {
  const { cwd, env, command } = program;
  const shell = spawn(process.execPath, onDesktop(env, SHELL), {
    cwd,
    env: withoutHost({ ...process.env, ...env }),
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    windowsHide: true,
  });
  await once(shell, "spawn");
  const ended = once(shell, "exit").then(([code, cause]) => code ?? cause);
  const forget = (): void => void shell.kill();
  const unknown = (code: "timeout" | "interrupted", what: string): DeskError =>
    new DeskError(code, `Windows ${what}. Call windows before you launch it again.`, { delivered: "unknown" });
  const late = (): DeskError =>
    unknown("timeout", `has not started ${quote(command)} in ${START_MS / 1000} s; it may be asking the person first`);
  const died = (): never => {
    throw unknown("interrupted", `failed while starting ${quote(command)}`);
  };
  try {
    shell.send(program, () => {});
    const answers = race(
      fromEvent(shell, "message", (outcome: ShellOutcome) => outcome),
      fromEvent(shell, "disconnect").pipe(map(died)),
    );
    const outcome = await first(answers.pipe(timeout({ first: START_MS, with: () => throwError(late) })), signal);
    if ("pid" in outcome) return { ...outcome, ended, forget };
    throw new DeskError(outcome.code, outcome.message, { data: outcome.data, delivered: "no" });
  } catch (error) {
    // The person's answer to a prompt still counts: the process ends by itself then.
    if (!hasCode(error, "timeout")) forget();
    throw error;
  }
}
