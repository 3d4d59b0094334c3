/** A desktop object that is never shown, and a job that ends all that runs on it. */
import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { DeskError } from "../../../streams/errors.js";

const script = (name: string): string => fileURLToPath(new URL(`./${name}.js`, import.meta.url));

export interface DesktopObject {
  /** Given this environment, `onDesktop` starts a process on the desktop. */
  env: NodeJS.ProcessEnv;
  ended: Promise<unknown>;
  stop(): Promise<void>;
}

/** The script and arguments for a Node process with an IPC channel, so that it runs on the desktop that `env` names. */
export function onDesktop(env: NodeJS.ProcessEnv, module: string, ...args: string[]): [string, ...string[]] {
  return env.DESKWATCH_DESKTOP_OBJECT ? [script("usher"), module, ...args] : [module, ...args];
}

export async function startDesktopObject(env: NodeJS.ProcessEnv): Promise<DesktopObject> {
  const name = `deskwatch-${randomUUID()}`;
  const holder = fork(script("holder"), [name], { env, execArgv: [], stdio: "ignore", ...{ windowsHide: true } });
  const ended = once(holder, "exit");
  const stop = async (): Promise<void> => {
    holder.kill();
    await ended;
  };
  const [problem] = await Promise.race([once(holder, "message"), ended.then(() => ["its process ended"])]);
  if (problem === "") return { env: { ...env, DESKWATCH_DESKTOP_OBJECT: name }, ended, stop };
  await stop();
  throw new DeskError("no_desktop", `Windows made no isolated desktop (${problem}). Leave isolated out.`);
}
