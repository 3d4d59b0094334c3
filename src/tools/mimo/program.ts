/** MiMo as a program: its shortcut, its processes and its window. */

import { dirname } from "node:path";
import { z } from "zod";
import { placesFor } from "../../../adapters/mimo/descriptor.js";
import { type Answer, ask } from "../../../adapters/mimo/http.js";
import { findExecutable, findShortcut, mimoAmong } from "../../../adapters/mimo/installation.js";
import { DeskError, hasCode, messageOf } from "../../../streams/errors.js";
import type { ProcessInfo, Shortcut, WindowInfo } from "../../../streams/ports.js";
import { inTime, sleep } from "../../../streams/wait.js";
import { kinAmong, kinError } from "../../engine/actions/kin.js";
import { start } from "../../engine/actions/launch.js";
import { focusWindow } from "../../engine/actions/window.js";
import type { Call } from "../../engine/call/call.js";
import type { Deliver } from "../../engine/pipeline/plan.js";
import { actionStep, runStep } from "../../engine/pipeline/run.js";
import { listed } from "../../engine/windows/naming.js";
import { defineMimoTool, findMimo, mimoFor, reply } from "./common.js";

const API_WAIT_MS = 12_000;
const EXIT_WAIT_MS = 5000;
const LOOK_MS = 200;
const HEALTH_MS = 2000;

async function processesOf(call: Call): Promise<ProcessInfo[]> {
  const { desktop, session, signal } = call;
  mimoFor(call);
  return mimoAmong(await desktop.backend.processes.list(signal), session.settings().mimo_executable);
}

/** By process, since any window can have MiMo in its title. The main window comes first. */
function windowsOf(call: Call, processes: ProcessInfo[]): WindowInfo[] {
  const weight = ({ kind, rect }: WindowInfo): number => (kind === "normal" ? rect.width * rect.height : 0);
  return listed(call)
    .filter(({ pid }) => processes.some((each) => each.pid === pid))
    .sort((a, b) => weight(b) - weight(a));
}

export async function mimoWindows(call: Call): Promise<[WindowInfo, ...WindowInfo[]]> {
  const [processes] = await Promise.all([processesOf(call), call.desktop.watcher.relist(call.signal)]);
  const [main, ...others] = windowsOf(call, processes);
  if (main) return [main, ...others];
  const cause = processes.length > 0 ? "MiMo has no window open; it may be in the tray" : "MiMo is not running";
  throw new DeskError("not_found", `${cause}. Call mimo_launch.`);
}

/** Runs one change that concerns no window, in its turn and past the guards. */
async function change(call: Call, tool: string, verb: string, pattern: Deliver): Promise<void> {
  const step = actionStep(async () => ({ verb, summary: () => verb, application: mimoFor(call), pattern }));
  await runStep(call, tool, step);
}

async function readShortcut({ desktop, session, signal }: Call): Promise<Shortcut & { path: string }> {
  const { path, exists } = await findShortcut(session.settings().mimo_shortcut);
  if (exists) return { path, ...(await desktop.backend.files.readShortcut(path, signal)) };
  throw new DeskError("not_found", `MiMo's shortcut is not at ${path}. Install MiMo, or set mimo_shortcut.`);
}

export const status = defineMimoTool({
  name: "mimo_status",
  description: "Whether MiMo Desktop is installed and running, and whether its local API answers.",
  input: z.object({}),
  effect: "reads",
  async run(_, call) {
    const settings = call.session.settings();
    const problems: { health_error: string | null; processes_error?: string } = { health_error: null };
    const noting = (field: keyof typeof problems) => (error: unknown) => {
      problems[field] = messageOf(error);
      return undefined;
    };
    const descriptor = await findMimo(call).catch(noting("health_error"));
    const [health = null, processes = []] = await Promise.all([
      descriptor && ask(descriptor, "/health", call.signal).catch(noting("health_error")),
      processesOf(call).catch(noting("processes_error")),
      // Without a desktop there are just no titles.
      call.desktop.watcher.relist(call.signal).catch(() => {}),
    ]);
    const { file = placesFor(settings.mimo_descriptor)[0], port = null, pid = null, api = null } = descriptor ?? {};
    return reply({
      shortcut: await findShortcut(settings.mimo_shortcut),
      executable: await findExecutable(settings.mimo_executable),
      processes: processes.map((each) => ({
        Id: each.pid,
        ProcessName: each.name.replace(/\.exe$/i, ""),
        Path: each.exe ?? null,
        MainWindowTitle: windowsOf(call, [each])[0]?.title ?? "",
        CPU: each.cpuSeconds ?? null,
        WS_MB: each.memoryBytes === undefined ? null : Number((each.memoryBytes / 2 ** 20).toFixed(1)),
      })),
      process_count: processes.length,
      desktop_api: { file, available: descriptor !== undefined, port, pid, api },
      health,
      ...problems,
    });
  },
});

export const resolveShortcut = defineMimoTool({
  name: "mimo_resolve_shortcut",
  description: "What MiMo Desktop's Start menu shortcut (on Linux its desktop entry) starts, and how.",
  input: z.object({}),
  effect: "reads",
  async run(_, call) {
    const shortcut = await readShortcut(call);
    return reply({
      ok: true,
      shortcut: shortcut.path,
      TargetPath: shortcut.target,
      Arguments: shortcut.arguments,
      WorkingDirectory: shortcut.cwd,
      IconLocation: shortcut.icon,
      Description: shortcut.description,
      WindowStyle: shortcut.windowStyle,
    });
  },
});

async function startMimo(call: Call): Promise<object> {
  try {
    const { path, target, args, cwd } = await readShortcut(call);
    (await start(call, { command: target, args, cwd: cwd || dirname(target) })).forget();
    return { method: "lnk", path };
  } catch (error) {
    // After any other failure it may be starting.
    if (!hasCode(error, "not_found", "invalid")) throw error;
    const { path, exists } = await findExecutable(call.session.settings().mimo_executable);
    if (!exists) throw new DeskError("not_found", `${error.message} Nor is its program at ${path} (mimo_executable).`);
    (await start(call, { command: path, args: [], cwd: dirname(path) })).forget();
    return { method: "exe", path, fallback: error.message };
  }
}

export const launch = defineMimoTool({
  name: "mimo_launch",
  description: "Start MiMo Desktop by its shortcut, else by its program, and wait up to 12 s for its local API.",
  input: z.object({}),
  effect: "changes",
  async run(_, call) {
    const { clock } = call.core;
    const before = (await processesOf(call)).map(({ pid }) => pid);
    let how: object | undefined;
    await change(call, "mimo_launch", "launch", async (delivery) => {
      await delivery.desktop.backend.accessibility.enable(delivery.signal).catch(() => {});
      how = await delivery.achieve(startMimo(delivery));
    });
    let health: Answer | undefined;
    const api_ready = await inTime(API_WAIT_MS, clock, call.signal, async (signal) => {
      for (; ; await sleep(LOOK_MS, clock, signal)) {
        const asking = findMimo(call).then((descriptor) => ask(descriptor, "/health", signal, { ms: HEALTH_MS }));
        health = await asking.catch(() => undefined);
        if (health?.http === 200) return;
      }
    });
    const pids = (await processesOf(call)).map(({ pid }) => pid);
    const new_pids = pids.filter((pid) => !before.includes(pid));
    return reply({ ok: true, ...how, health: health?.body, new_pids, api_ready, process_count: pids.length });
  },
});

export const quit = defineMimoTool({
  name: "mimo_quit",
  description: "Ask MiMo Desktop to close, and wait up to 5 s for that. A turn that is running is lost.",
  input: z.object({ force: z.boolean().default(false).describe("End its processes without asking. Default false.") }),
  effect: "changes",
  async run({ force }, call) {
    const { backend } = call.desktop;
    const { clock } = call.core;
    const running = await processesOf(call);
    if (running.length === 0) return reply({ ok: true, killed: [], note: "MiMo is not running." });
    const refusals = new Map<number, string>();
    await change(call, "mimo_quit", "quit", async (delivery) => {
      const kin = await kinAmong(delivery, await backend.processes.list(delivery.signal));
      if (running.some(({ pid }) => kin.has(pid))) throw kinError("MiMo");
      for (const { pid, started } of running) {
        await delivery
          .send(() => backend.processes.end({ pid, started }, force, delivery.signal))
          .catch((error) => {
            if (!hasCode(error, "blocked")) throw error;
            refusals.set(pid, error.message);
          });
      }
    });
    let left = running;
    await inTime(EXIT_WAIT_MS, clock, call.signal, async (signal) => {
      for (; ; await sleep(LOOK_MS, clock, signal)) {
        const now = await backend.processes.list(signal);
        left = left.filter((old) => now.some(({ pid, started }) => pid === old.pid && started === old.started));
        if (left.every(({ pid }) => refusals.has(pid))) return;
      }
    });
    const cure = force ? "Try again." : "It may be in the tray, or asking the person. Pass force to end it.";
    const errors = left.map(({ pid }) => refusals.get(pid) ?? `Process ${pid} is still running. ${cure}`);
    const killed = running.filter((each) => !left.includes(each)).map(({ pid }) => pid);
    return reply({ ok: errors.length === 0, killed, errors, force, error: errors[0] });
  },
});

export const focus = defineMimoTool({
  name: "mimo_focus_window",
  description: "Restore MiMo Desktop's window and bring it to the front.",
  input: z.object({}),
  effect: "changes",
  async run(_, call) {
    const [window] = await mimoWindows(call);
    await focusWindow(call, "mimo_focus_window", window);
    return reply({ ok: true, pid: window.pid, title: window.title });
  },
});
