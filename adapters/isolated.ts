/** An isolated desktop: a place for programs that the person doesn't see, and one more backend for it. */

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DeskError, hasCode } from "../streams/errors.js";
import type { Backend, Ports } from "../streams/ports.js";
import { type BackendOptions, openBackend } from "./backend.js";
import { prepareProfiles } from "./browser-profile.js";
import { startPrivateDesktop } from "./private-desktop/index.js";
import { runtimeVariables } from "./session/environment.js";
import { startDesktopObject } from "./win32/desktop/index.js";
import { NO_REAL_INPUT } from "./win32/desktop/limits.js";

export interface Isolation {
  width: number;
  height: number;
  /** On Linux: a headless gamescope, for programs that need the GPU, in place of Xvfb. */
  gamescope?: boolean;
}

export interface IsolatedDesktop {
  backend: Backend;
  /** Makes a program that was started in the backend's `launchEnv` end with the desktop. */
  adopt(pid: number): void;
  /** Resolves if the desktop dies by itself. */
  ended: Promise<unknown>;
  /** Ends the backend, the programs and the desktop. */
  stop(): Promise<void>;
}

/** `number` is from 1, and never that of an earlier desktop. */
type Options = Isolation & BackendOptions & { number: number };

async function startPlace(options: Options): Promise<IsolatedDesktop> {
  const { log, counters, number } = options;
  const ours = { ...runtimeVariables(process.env), DESKWATCH_DESKTOP_NUMBER: `${number}` };
  const open = (env: NodeJS.ProcessEnv, lacksRealInput?: string): Backend =>
    openBackend({ env: { ...env, ...ours }, session: env, log, counters, lacksRealInput });
  if (process.platform === "linux") {
    const { env, adopt, ended, stop } = await startPrivateDesktop(options);
    const profiles = prepareProfiles(env.XDG_STATE_HOME as string);
    const backend = { ...open(env), profiles };
    return { backend, adopt, ended, stop: () => backend.close().finally(stop) };
  }
  if (process.platform !== "win32" || options.gamescope) {
    const what = options.gamescope ? "gamescope" : "isolated";
    throw new DeskError("unsupported", `${what} doesn't work on ${process.platform}. Leave it out.`);
  }
  const profiles = prepareProfiles(await mkdtemp(join(tmpdir(), "deskwatch-profiles-")));
  // A program's files stay open for a moment after its job has ended.
  const tidy = (): Promise<void> => rm(profiles, { recursive: true, force: true, maxRetries: 10 });
  const starting = startDesktopObject({ ...options.env, ...runtimeVariables(process.env) });
  const { env, ended, stop } = await starting.catch((error) => tidy().then(() => Promise.reject(error)));
  // So no helper holds keys or leaves our job, as none may: the desktop's job takes only processes that share one.
  const plain = open(env, NO_REAL_INPUT);
  // What is started in this environment joins the desktop's job by itself.
  const backend = { ...plain, launchEnv: env, profiles };
  return { backend, adopt() {}, ended, stop: () => backend.close().finally(stop).finally(tidy) };
}

/** Resolves when both helpers answer. */
export async function startIsolated(options: Options, signal: AbortSignal): Promise<IsolatedDesktop> {
  const place = await startPlace(options);
  const { windows, accessibility, helpers } = place.backend;
  // A call gives up on a helper that is slow to start, as one on Windows is: it is two processes, one after the other.
  const patiently = (port: keyof Ports, ask: () => Promise<unknown>): Promise<unknown> =>
    ask().catch((error) => {
      const isStarting = helpers().some(({ ports, state }) => ports.includes(port) && state === "starting");
      if (signal.aborted || !hasCode(error, "interrupted") || !isStarting) throw error;
      return patiently(port, ask);
    });
  try {
    await patiently("windows", () => windows.list(signal));
    // Without accessibility a program can still be pictured and clicked.
    await patiently("accessibility", () => accessibility.enable(signal)).catch(() => {});
    return place;
  } catch (error) {
    await place.stop();
    throw error;
  }
}
