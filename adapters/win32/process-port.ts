import koffi from "koffi";
import { DeskError } from "../../streams/errors.js";
import { COMMAND_LINE_CHARS, type Processes, type ProcessInfo } from "../../streams/ports.js";
import { setPriority } from "../priority.js";
import { C, kernel32, ntdll } from "./api/programs.js";
import { kernel32 as system } from "./api/system.js";
import { user32 } from "./api/windows.js";
import { scoped } from "./ffi/scope.js";
import { pidOf, shownWindows } from "./hwnd.js";
import { shutDown } from "./power.js";
import { executableOf, openProcess, snapshotProcesses, startTime } from "./processes.js";

const TICKS_PER_SECOND = 1e7;
/** ProcessCommandLineInformation, which Microsoft's headers leave out. */
const COMMAND_LINE_CLASS = 60;

function usageOf(pid: number): Pick<ProcessInfo, "cpuSeconds" | "memoryBytes"> {
  return scoped((scope) => {
    const handle = openProcess(scope, pid);
    const [unused, kernel, user] = [new BigUint64Array(1), new BigUint64Array(1), new BigUint64Array(1)];
    const memory = { WorkingSetSize: 0 };
    if (!system.GetProcessTimes(handle, unused, unused, kernel, user)) return {};
    kernel32.K32GetProcessMemoryInfo(handle, memory, koffi.sizeof("PROCESS_MEMORY_COUNTERS"));
    const cpuSeconds = (Number(kernel[0]) + Number(user[0])) / TICKS_PER_SECOND;
    return { cpuSeconds, memoryBytes: Number(memory.WorkingSetSize) };
  });
}

/** Room for a UNICODE_STRING and the longest command line, which follows it. */
const answer = Buffer.alloc(2 ** 16 + C["sizeof(UNICODE_STRING)"]);

/** Gives a process's command line, which Windows tells from version 8.1 on. */
function commandLineOf(pid: number): string | undefined {
  return scoped((scope) => {
    const handle = openProcess(scope, pid);
    if (ntdll.NtQueryInformationProcess(handle, COMMAND_LINE_CLASS, answer, answer.length, null) !== 0)
      return undefined;
    const start = C["sizeof(UNICODE_STRING)"];
    return answer.toString("utf16le", start, start + Math.min(answer.readUInt16LE(), 2 * COMMAND_LINE_CHARS));
  });
}

function askToEnd(pid: number): boolean {
  const windows = shownWindows().filter((hwnd) => pidOf(hwnd) === pid);
  return windows.every((hwnd) => user32.PostMessageW(hwnd, C.WM_CLOSE, 0, 0) || !user32.IsWindow(hwnd));
}

function terminate(pid: number): boolean {
  return scoped((scope) => {
    const handle = scope.own(system.OpenProcess(C.PROCESS_TERMINATE, 0, pid), system.CloseHandle);
    if (kernel32.TerminateProcess(handle, 1)) return true;
    // One that is ending already refuses too.
    const code: [number] = [C.STILL_ACTIVE];
    kernel32.GetExitCodeProcess(openProcess(scope, pid), code);
    return code[0] !== C.STILL_ACTIVE;
  });
}

export const processes: Processes = {
  setPriority,
  shutDown,
  list: async () =>
    [...snapshotProcesses()].map(([pid, entry]) => {
      const exe = executableOf(pid);
      const started = `${startTime(pid) ?? ""}`;
      return { pid, ...entry, ...(exe && { exe }), started, ...usageOf(pid), commandLine: commandLineOf(pid) };
    }),
  async end({ pid, started }, force) {
    const done = scoped((scope) => {
      // While a handle is open, Windows gives the pid to no other.
      if (!openProcess(scope, pid)) return !snapshotProcesses().has(pid);
      return `${startTime(pid)}` !== started || (force ? terminate(pid) : askToEnd(pid));
    });
    if (done) return;
    const message = `Process ${pid} runs as administrator or as another user. Ask the person to end it.`;
    throw new DeskError("blocked", message, { delivered: "no" });
  },
};
