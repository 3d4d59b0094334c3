import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { CommandLine, Running } from "../../../adapters/program.js";
import { startProgram } from "../../../adapters/start-program.js";
import { DeskError, hasCode } from "../../../streams/errors.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";
import type { DesktopCall, LookingCall } from "../call/call.js";
import type { Action } from "../pipeline/action.js";
import type { Delivery } from "../pipeline/delivery.js";
import type { Plan } from "../pipeline/plan.js";
import { windowLabel } from "../render/lines.js";
import { HINTS_ONLY, until } from "../windows/look.js";
import { refuseIgnored } from "../windows/naming.js";

const WINDOW_WAIT_MS = 22_000;
/** After a launcher has ended: how long a new window may take before a change in an old one counts as the answer. */
const HANDOVER_MS = 1500;

export interface Launch {
  command: string;
  args: string[];
  cwd?: string;
  line?: CommandLine;
}

interface Started {
  pid: number;
  forget(): void;
  ended?: { code: number | string; at: number };
}

export async function startIn(
  { desktop, session, signal }: LookingCall,
  { command, args, cwd = ".", line }: Launch,
): Promise<Running> {
  const folder = resolve(session.cwd, cwd);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new DeskError("invalid", `cwd ${quote(folder)} is not a folder. Pass one that exists.`, { delivered: "no" });
  }
  return startProgram({ command, args, cwd: folder, env: desktop.backend.launchEnv, path: session.path, line }, signal);
}

export async function start(call: LookingCall, launch: Launch): Promise<Started> {
  const { core } = call;
  const { pid, ended, forget } = await startIn(call, launch);
  const started: Started = { pid, forget };
  void ended.then((code) => {
    started.ended = { code, at: core.clock.now() };
  });
  return started;
}

/** The program's window: its own or a descendant's, or, where it handed over and ended, the one that then answered. */
async function windowOf(
  call: DesktopCall,
  started: Started,
  before: Map<string, WindowInfo>,
  wasActive: string | null,
): Promise<WindowInfo | undefined> {
  const { watcher, backend } = call.desktop;
  const { clock } = call.core;
  const { windows, active } = await watcher.relist(call.signal);
  const fresh = windows.filter(({ id, kind }) => kind !== "popup" && !before.has(id));
  for (const window of fresh) {
    if (window.pid === started.pid || (await backend.windows.ancestors(window.pid, call.signal)).includes(started.pid))
      return window;
  }
  if (started.ended?.code !== 0) return undefined;
  if (fresh[0] || clock.now() - started.ended.at < HANDOVER_MS) return fresh[0];
  return windows.find(({ id, title }) => id === active && (id !== wasActive || title !== before.get(id)?.title));
}

export async function planLaunch(action: Action, launch: Launch): Promise<Plan> {
  const { watcher, backend, name: isolated } = action.desktop;
  const name = quote(launch.command);
  let window: WindowInfo;
  const pattern = async (delivery: Delivery): Promise<void> => {
    // Without accessibility the program still starts, and its map says what is missing.
    await backend.accessibility.enable(action.signal).catch((error) => {
      if (hasCode(error, "cancelled")) throw error;
    });
    const before = new Map(watcher.list.windows.map((each) => [each.id, each]));
    const wasActive = watcher.list.active;
    const started = await delivery.send(() => start(action, launch));
    action.job.booking.adopt(action.desktop, started.pid);
    const data = { pid: started.pid };
    const look = async (): Promise<WindowInfo | undefined> => {
      const found = await windowOf(action, started, before, wasActive);
      if (found || !started.ended || started.ended.code === 0) return found;
      const message = `${name} ended (${started.ended.code}) without opening a window. Check its arguments.`;
      throw new DeskError("unverified", message, { data });
    };
    const found = await until(action, WINDOW_WAIT_MS, look, HINTS_ONLY).finally(started.forget);
    if (!found) {
      const cure =
        isolated && watcher.list.windows.length === 0
          ? "It was ended with its isolated desktop. Check its arguments."
          : "Don't launch it again: use wait_for with window.";
      const message = `${name} was started, but opened no window in ${WINDOW_WAIT_MS / 1000} s. ${cure}`;
      throw new DeskError("timeout", message, { data });
    }
    window = refuseIgnored(action, found);
    action.job.workIn(window);
    await watcher.mirrors.use(window).ready(HINTS_ONLY, action.signal);
  };
  const now = (): WindowInfo => watcher.window(window.id) ?? window;
  return {
    verb: "launch",
    summary: () => `launched ${name} as ${windowLabel(now())}, pid ${window.pid}`,
    pattern,
    verify: async () => "verified",
    fields: () => ({ pid: window.pid, window: watcher.describe(now()) }),
  };
}
