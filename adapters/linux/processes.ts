import { readdir, readFile, readlink } from "node:fs/promises";
import { basename } from "node:path";
import { DeskError } from "../../streams/errors.js";
import { COMMAND_LINE_CHARS, type Processes, type ProcessInfo } from "../../streams/ports.js";
import { setPriority } from "../priority.js";
import { shutDown } from "./power.js";

/** The unit of /proc's times, on every architecture that Node runs on. */
const TICKS_PER_SECOND = 100;
const READ_AT_ONCE = 64;
const MAX_ANCESTORS = 64;

export async function executableOf(pid: number): Promise<string | undefined> {
  const path = await readlink(`/proc/${pid}/exe`).catch(() => undefined);
  return path?.replace(/ \(deleted\)$/, "");
}

export async function ancestorsOf(pid: number): Promise<number[]> {
  const ancestors: number[] = [];
  while (ancestors.length < MAX_ANCESTORS) {
    const status = await readFile(`/proc/${ancestors.at(-1) ?? pid}/status`, "utf8").catch(() => "");
    const parent = Number(/^PPid:\s*(\d+)/m.exec(status)?.[1]);
    if (!parent) break;
    ancestors.push(parent);
  }
  return ancestors;
}

/** Undefined once it has ended, also while it waits to be reaped. */
async function describe(pid: number): Promise<ProcessInfo | undefined> {
  const read = (file: string): Promise<string> => readFile(`/proc/${pid}/${file}`, "utf8").catch(() => "");
  const [stat, status, words, exe] = await Promise.all([
    read("stat"),
    read("status"),
    read("cmdline"),
    executableOf(pid),
  ]);
  // The name may hold spaces and brackets.
  const [, name = "", rest = ""] = /\((.*)\) (.*)/s.exec(stat) ?? [];
  const fields = rest.split(" ");
  if (!rest || fields[0] === "Z") return undefined;
  return {
    pid,
    parent: Number(fields[1]),
    name: exe ? basename(exe) : name,
    ...(exe && { exe }),
    commandLine: words.slice(0, COMMAND_LINE_CHARS).replaceAll("\0", " "),
    started: String(fields[19]),
    cpuSeconds: (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND,
    memoryBytes: Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1] ?? 0) * 1024,
  };
}

export const processes: Processes = {
  setPriority,
  shutDown,
  async list() {
    const pids = (await readdir("/proc")).filter((name) => /^\d+$/.test(name)).map(Number);
    const found: (ProcessInfo | undefined)[] = [];
    while (pids.length > 0) found.push(...(await Promise.all(pids.splice(0, READ_AT_ONCE).map(describe))));
    return found.filter((each) => each !== undefined);
  },
  async end({ pid, started }, force) {
    if ((await describe(pid))?.started !== started) return;
    try {
      process.kill(pid, force ? "SIGKILL" : "SIGTERM");
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === "ESRCH") return;
      const message = `Process ${pid} belongs to another user. Ask the person to end it.`;
      throw new DeskError("blocked", message, { delivered: "no", cause });
    }
  },
};
