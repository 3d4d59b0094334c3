import koffi from "koffi";
import { C, kernel32 } from "./api/system.js";
import { type Scope, scoped } from "./ffi/scope.js";

const MAX_ANCESTORS = 64;
const PATH_CHARS = 32_768;
const path = Buffer.alloc(PATH_CHARS * 2);

/** With the least of rights, which also an elevated process grants. 0 if it is gone or protected. */
export function openProcess(scope: Scope, pid: number): number {
  return scope.own(kernel32.OpenProcess(C.PROCESS_QUERY_LIMITED_INFORMATION, 0, pid), kernel32.CloseHandle);
}

export function executableOf(pid: number): string | undefined {
  return scoped((scope) => {
    const length: [number] = [PATH_CHARS];
    const found = kernel32.QueryFullProcessImageNameW(openProcess(scope, pid), 0, path, length);
    return found ? path.toString("utf16le", 0, length[0] * 2) : undefined;
  });
}

export function startTime(pid: number): bigint | undefined {
  return scoped((scope) => {
    const [created, unused] = [new BigUint64Array(1), new BigUint64Array(1)];
    return kernel32.GetProcessTimes(openProcess(scope, pid), created, unused, unused, unused) ? created[0] : undefined;
  });
}

/** Lists all processes by pid. */
export function snapshotProcesses(): Map<number, { parent: number; name: string }> {
  return scoped((scope) => {
    const found = new Map<number, { parent: number; name: string }>();
    const snapshot = kernel32.CreateToolhelp32Snapshot(C.TH32CS_SNAPPROCESS, 0);
    if (snapshot === C.INVALID_HANDLE_VALUE) return found;
    scope.own(snapshot, kernel32.CloseHandle);
    const entry = { dwSize: koffi.sizeof("PROCESSENTRY32W"), th32ProcessID: 0, th32ParentProcessID: 0, szExeFile: "" };
    for (let more = kernel32.Process32FirstW(snapshot, entry); more; more = kernel32.Process32NextW(snapshot, entry)) {
      found.set(entry.th32ProcessID, { parent: entry.th32ParentProcessID, name: entry.szExeFile });
    }
    return found;
  });
}

/** The line ends with the first that has exited, such as a launcher. */
export function ancestorsOf(pid: number): number[] {
  const all = snapshotProcesses();
  const line: number[] = [];
  for (let child = pid; line.length < MAX_ANCESTORS; ) {
    const parent = all.get(child)?.parent;
    if (!parent || parent === pid || line.includes(parent)) break;
    // Windows remembers a parent's id after its exit, and may since have given that id to another process.
    const [parentStart, childStart] = [startTime(parent), startTime(child)];
    if (parentStart && childStart && parentStart > childStart) break;
    line.push(parent);
    child = parent;
  }
  return line;
}
