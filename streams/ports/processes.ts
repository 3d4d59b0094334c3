import type { Priority, Shutdown } from "../system.js";

/** A command line is cut to this. */
export const COMMAND_LINE_CHARS = 2000;

export interface ProcessInfo {
  pid: number;
  /** As the OS remembers it: that process may be gone. */
  parent: number;
  /** The executable's file name, `.exe` included. */
  name: string;
  /** Absent where the OS withholds it, as for another user's. So are the figures. */
  exe?: string;
  /** Its arguments, apart by spaces. They may hold secrets, so no client is told them. */
  commandLine?: string;
  /** Tells it from a later process with the same pid. Opaque. */
  started: string;
  cpuSeconds?: number;
  memoryBytes?: number;
}

export interface Processes {
  /** Gives the processes that run now, of all users. */
  list(signal: AbortSignal): Promise<ProcessInfo[]>;
  /**
   * Asks it to end (SIGTERM, or closing its windows), or with `force` ends it; callers confirm. One that is gone is
   * no error, and another that now has its pid is left alone. `blocked` without the right to.
   */
  end(process: Pick<ProcessInfo, "pid" | "started">, force: boolean, signal: AbortSignal): Promise<void>;
  /** `blocked` without the right to, as is the next. */
  setPriority(pid: number, priority: Priority, signal: AbortSignal): Promise<void>;
  shutDown(request: Shutdown, signal: AbortSignal): Promise<void>;
}

export interface Shortcut {
  target: string;
  /** As written, and as the program gets them. */
  arguments: string;
  args: string[];
  /** Like the next two, empty if it names none. */
  cwd: string;
  icon: string;
  description: string;
  /** Windows' show command: 1 normal, 3 maximized, 7 minimized. */
  windowStyle: number;
}

/** What Node's own file functions can't do on every system. */
export interface Files {
  /** A `.lnk` or a `.desktop` file. `invalid` if it is none, or starts no program. */
  readShortcut(path: string, signal: AbortSignal): Promise<Shortcut>;
  /** Makes a new folder that only the user can open, and gives its access rights in the system's notation. */
  makePrivateFolder(path: string, signal: AbortSignal): Promise<string>;
}
