import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Program, Running } from "../../../adapters/program.js";
import { startProgram } from "../../../adapters/start-program.js";
import { DeskError, hasCode } from "../../../streams/errors.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import type { Desktop } from "../desktops/desktops.js";
import { ELSEWHERE } from "../desktops/levels.js";
import type { Action } from "../pipeline/action.js";
import type { Delivery } from "../pipeline/delivery.js";
import { mayUse } from "../pipeline/permission.js";
import type { Plan } from "../pipeline/plan.js";
import { windowLabel } from "../render/lines.js";
import { HINTS_ONLY, until } from "../windows/look.js";
import { refuseIgnored } from "../windows/naming.js";
import { guardLaunch } from "./launch-guard.js";
import { type Answering, launchedWindow, type Started } from "./launched-window.js";

const WINDOW_WAIT_MS = 22_000;

export type Launch = Pick<Program, "command" | "args" | "line" | "fromMenu" | "opens"> & { cwd?: string };

export async function startIn(
  { desktop, session, signal }: LookingCall,
  { command, args, cwd = ".", line, fromMenu, opens }: Launch,
): Promise<Running> {
  const folder = resolve(session.cwd, cwd);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new DeskError("invalid", `cwd ${quote(folder)} is not a folder. Pass one that exists.`, { delivered: "no" });
  }
  const where = { cwd: folder, env: desktop.backend.launchEnv, path: session.path, profiles: desktop.backend.profiles };
  return startProgram({ command, args, line, fromMenu, opens, ...where }, signal);
}

export async function start(call: LookingCall, launch: Launch): Promise<Started> {
  const { core } = call;
  const { pid, like, ended, forget } = await startIn(call, launch);
  const started: Started = { at: core.clock.now(), pid, like, forget };
  void ended.then((code) => {
    started.ended = { code, at: core.clock.now() };
  });
  return started;
}

export function cureOfNoWindow(desktop: Pick<Desktop, "name" | "watcher">, { ended }: Pick<Started, "ended">): string {
  if (desktop.name && ended) {
    return "It ended by itself, and may have handed over to a running copy on the person's desktop. Call windows to see, and pass the option that gives it an instance of its own.";
  }
  return desktop.name && desktop.watcher.list.windows.length === 0
    ? "It was ended with its isolated desktop. Check its arguments."
    : "Don't launch it again: use wait_for with window.";
}

export async function planLaunch(action: Action, launch: Launch): Promise<Plan> {
  const { watcher, backend, name: isolated } = action.desktop;
  await guardLaunch(action, launch);
  // The desktop's opener may pass a document to any program, also to one that runs on the person's desktop.
  const opens = !isolated && mayUse(action, ELSEWHERE);
  const name = quote(launch.command);
  let window: WindowInfo;
  let isGuess = false;
  const pattern = async (delivery: Delivery): Promise<void> => {
    // Without accessibility the program still starts, and its map says what is missing.
    await backend.accessibility.enable(action.signal).catch((error) => {
      if (hasCode(error, "cancelled")) throw error;
    });
    const before = watcher.list;
    const started = await delivery.send(() => start(action, { ...launch, fromMenu: true, opens }));
    action.job.booking.adopt(action.desktop, started.pid);
    const data = { pid: started.pid };
    const look = async (): Promise<Answering | undefined> => {
      const found = await launchedWindow(action, started, before);
      if (found || !started.ended || started.ended.code === 0) return found;
      const cure = started.like.app ? "Check its arguments." : "Check that a program is set to open it.";
      const message = `${name} ended (${started.ended.code}) without opening a window. ${cure}`;
      throw new DeskError("unverified", message, { data });
    };
    const found = await until(action, WINDOW_WAIT_MS, look, HINTS_ONLY).finally(started.forget);
    if (!found) {
      const cure = cureOfNoWindow(action.desktop, started);
      const message = `${name} was started, but opened no window in ${WINDOW_WAIT_MS / 1000} s. ${cure}`;
      throw new DeskError("timeout", message, { data });
    }
    window = refuseIgnored(action, found.window);
    isGuess = !!found.isGuess;
    action.job.workIn(window);
    await watcher.mirrors.use(window).ready(HINTS_ONLY, action.signal);
  };
  const now = (): WindowInfo => watcher.window(window.id) ?? window;
  return {
    verb: "launch",
    application: null,
    summary: () =>
      isGuess
        ? `launched ${name}, which opened no window of its own; ${windowLabel(now())}, pid ${now().pid}, may have taken it over`
        : `launched ${name} as ${windowLabel(now())}, pid ${now().pid}`,
    pattern,
    verify: async () => (isGuess ? "not_performed" : "verified"),
    fields: () => ({ pid: now().pid, window: watcher.describe(now()) }),
  };
}
