import { win32 } from "node:path";
import { DeskError } from "../../../../streams/errors.js";
import type { ProcessInfo } from "../../../../streams/ports.js";
import { PRIORITIES, type Shutdown } from "../../../../streams/system.js";
import { quote } from "../../../../streams/text.js";
import { kinAmong, kinError } from "../../../engine/actions/kin.js";
import type { Call } from "../../../engine/call/call.js";
import { type Application, ELSEWHERE } from "../../../engine/desktops/levels.js";
import type { Delivery } from "../../../engine/pipeline/delivery.js";
import { guardUse } from "../../../engine/pipeline/permission.js";
import { HINTS_ONLY, until } from "../../../engine/windows/look.js";
import { ignores, refuseIgnored } from "../../../engine/windows/naming.js";
import type { Tool } from "../../kit/tool.js";
import { actionTool, requesting, tool } from "./define.js";
import { requireAllowed } from "./permission.js";
import { int, string, timeout } from "./values.js";

const END_MS = 5000;
/** A list reads every process, so it is not taken again for each change in a busy window. */
const LIST_GAP_MS = 250;
const processName = string.describe("An executable's name, such as notepad.exe, or a process id.");

/** The highest id first, which is the one that AutoIt takes. `.exe` may be left out, and means nothing on Linux. */
function named(all: ProcessInfo[], given: string): ProcessInfo[] {
  const bare = (name: string): string =>
    name
      .trim()
      .toLowerCase()
      .replace(/\.exe$/, "");
  return all
    .filter(({ pid, name }) => `${pid}` === given.trim() || bare(name) === bare(given))
    .sort((a, b) => b.pid - a.pid);
}

function applicationsOf({ desktop }: Call, { pid, name, exe = name }: ProcessInfo): Application[] {
  const windows = desktop.watcher.list.windows.filter((window) => window.pid === pid);
  return windows.length > 0 ? windows : [{ app: win32.parse(name).name, exe }];
}

/** A connection that may see only some applications is refused for any other, so it doesn't learn whether that runs. */
async function matching(call: Call, given: string, all?: ProcessInfo[]): Promise<ProcessInfo[]> {
  const found = named(all ?? (await call.desktop.backend.processes.list(call.signal)), given);
  if (ignores(call, ELSEWHERE) && !found.some((each) => applicationsOf(call, each).some((app) => !ignores(call, app))))
    refuseIgnored(call, { app: given });
  return found;
}

/** Never deskwatch, a relay or a host, which `node` would else be likely to mean. */
async function requireProcess(call: Call, given: string): Promise<ProcessInfo> {
  const { desktop, signal } = call;
  const all = await desktop.backend.processes.list(signal);
  const matches = await matching(call, given, all);
  if (matches.length === 0)
    throw new DeskError("not_found", `No process matches ${quote(given)}. Pass its executable's name, or its id.`);
  const kin = await kinAmong(call, all);
  const found = matches.find(({ pid }) => !kin.has(pid));
  if (!found) throw kinError(quote(given));
  for (const each of applicationsOf(call, found)) await guardUse(call, each);
  return found;
}

/** No system tells an ordinary user that a process has started, so they are listed about four times a second. */
function waitTool(name: string, state: string, wantsIt: boolean): Tool {
  return tool({
    name,
    description: `Wait until a process ${state}. Other calls go on meanwhile. A time-out is an error.`,
    input: { process: processName, timeout },
    effect: "reads",
    async run(args, use) {
      const look = async (): Promise<true | undefined> =>
        (await matching(use, args.process)).length > 0 === wantsIt || undefined;
      if (await until(use, args.timeout * 1000, look, HINTS_ONLY, LIST_GAP_MS))
        return `Process ${quote(args.process)} ${state}`;
      throw new DeskError("timeout", `Waited ${args.timeout} s in vain until process ${quote(args.process)} ${state}.`);
    },
  });
}

/** AutoIt's bits: 1 shut down, 2 restart, 4 force, 8 power off, 16 force if hung, 32 stand by, 64 hibernate. */
function toShutdown(flags: number): Shutdown {
  if (flags < 0 || flags > 127)
    throw new DeskError("invalid", "flags is 0 to log off, or a sum of 1, 2, 4, 8, 16, 32 and 64.");
  const ways = [
    [64, "hibernate"],
    [32, "suspend"],
    [2, "reboot"],
    [8, "poweroff"],
    [1, "halt"],
  ] as const;
  return {
    how: ways.find(([bit]) => flags & bit)?.[1] ?? "logoff",
    force: flags & 4 ? "all" : flags & 16 ? "hung" : "none",
  };
}

export const processTools: Tool[] = [
  tool({
    name: "processExists",
    description: "Tell whether a process runs.",
    input: { process: processName },
    effect: "reads",
    run: async (args, use) =>
      `Process ${quote(args.process)} ${(await matching(use, args.process)).length > 0 ? "exists" : "does not exist"}`,
  }),
  actionTool({
    name: "processClose",
    description:
      "End a process at once, without letting it save. Of several with that name, the one with the highest id.",
    input: { process: processName },
    toPlan: (args) => async (call) => {
      const found = await requireProcess(call, args.process);
      const gone = async (): Promise<true | undefined> =>
        !(await call.desktop.backend.processes.list(call.signal)).some(
          ({ pid, started }) => pid === found.pid && started === found.started,
        ) || undefined;
      const pattern = async (delivery: Delivery): Promise<void> => {
        await delivery.send(() => call.desktop.backend.processes.end(found, true, call.signal));
        if (await until(call, END_MS, gone, HINTS_ONLY, LIST_GAP_MS)) return;
        throw new DeskError("unverified", `Process ${found.pid} has not ended yet. Use processWaitClose.`);
      };
      return { verb: "end_process", application: null, pattern };
    },
    done: (args) => `Ended process ${quote(args.process)}`,
  }),
  actionTool({
    name: "processSetPriority",
    description: "Set a process's priority.",
    input: {
      process: processName,
      priority: int.describe("0 idle, 1 below normal, 2 normal, 3 above normal, 4 high, 5 real time."),
    },
    toPlan(args) {
      const priority = PRIORITIES[args.priority];
      if (!priority) throw new DeskError("invalid", "priority is 0 (idle) to 5 (real time).");
      return async (call) => {
        const { pid } = await requireProcess(call, args.process);
        const set = (): Promise<void> => call.desktop.backend.processes.setPriority(pid, priority, call.signal);
        return { ...requesting("priority", set), application: null };
      };
    },
    done: (args) => `Gave process ${quote(args.process)} the priority ${args.priority}`,
  }),
  waitTool("processWait", "exists", true),
  waitTool("processWaitClose", "has ended", false),
  actionTool({
    name: "shutdown",
    description:
      'Log off, shut down, restart or suspend the computer. Refused unless the person has set "allow_shutdown".',
    input: {
      flags: int.describe(
        "0 log off, or a sum of 1 shut down, 2 restart, 4 force, 8 power off, 16 force if hung, 32 stand by, 64 hibernate.",
      ),
    },
    toPlan({ flags }, call) {
      requireAllowed(call, "allow_shutdown");
      const request = toShutdown(flags);
      return async ({ desktop, signal }) =>
        requesting(request.how, () => desktop.backend.processes.shutDown(request, signal));
    },
    done: ({ flags }) => `Asked the system to shut down, with the flags ${flags}`,
  }),
];
