/** The processes that no tool ends: deskwatch's own, and every client's relay and host. */

import { DeskError } from "../../../streams/errors.js";
import type { ProcessInfo, WindowInfo } from "../../../streams/ports.js";
import type { Call } from "../call/call.js";
import { windowLabel } from "../render/lines.js";
import { isShell } from "../windows/shells.js";

/** Node running a script of ours. That also finds a relay between two daemons, and another daemon with its own. */
const OURS =
  /(bin[\\/]deskwatch|dist[\\/](src[\\/](cli[\\/]main|server[\\/]deskwatch-daemon|client[\\/]start[\\/]launcher|(daemon|service)[\\/][\w-]+)|adapters[\\/](helper[\\/]main|win32[\\/](desktop|launch)[\\/]\w+))\.js)("|\s|$)/i;
const NODE = /^node(js)?[\d.-]*(\.exe)?$/i;

/** A host does not survive its console, nor an Electron host its renderers. */
function isPartOf(whole: ProcessInfo, { name, exe, commandLine = "" }: ProcessInfo): boolean {
  return /^(conhost|OpenConsole)\.exe$/i.test(name) || (exe === whole.exe && /\s--type=/.test(commandLine));
}

/** `all` is the list of processes, taken just now. */
export async function kinAmong({ core, signal }: Call, all: ProcessInfo[]): Promise<Set<number>> {
  const helpers = [...core.desktops.all.flatMap(({ backend }) => backend.helpers()), ...core.ocr.status()];
  const ownExe = all.find(({ pid }) => pid === process.pid)?.exe;
  const runsOurs = ({ name, exe, commandLine = "" }: ProcessInfo): boolean =>
    (NODE.test(name) || exe === ownExe) && OURS.test(commandLine);
  const own = new Set([
    process.pid,
    ...core.clientPids(),
    ...helpers.flatMap(({ pid }) => pid ?? []),
    ...all.filter(runsOurs).map(({ pid }) => pid),
  ]);
  const lines = await Promise.all([...own].map((pid) => core.desktops.main.backend.windows.ancestors(pid, signal)));
  const kin = new Set([...own, ...lines.flat()]);
  // The loop also reaches what it adds, so a part's parts are found.
  for (const pid of kin) {
    const whole = all.find((each) => each.pid === pid);
    for (const each of all) if (whole && each.parent === pid && isPartOf(whole, each)) kin.add(each.pid);
  }
  return kin;
}

export function kinError(what: string): DeskError {
  const message = `${what} is deskwatch or a program that runs an agent, so it is never ended. Ask the person.`;
  return new DeskError("blocked", message, { delivered: "no" });
}

/** Nothing tells which of a terminal's or an editor's windows its agent lives in, so only its dialogs may be closed. */
export async function guardClosing(call: Call, window: WindowInfo): Promise<void> {
  if (window.kind !== "normal") return;
  const all = await call.desktop.backend.processes.list(call.signal);
  const owner = all.find(({ pid }) => pid === window.pid);
  if (!owner || isShell(owner.name) || !(await kinAmong(call, all)).has(owner.pid)) return;
  throw kinError(`The program of ${windowLabel(window)}`);
}
