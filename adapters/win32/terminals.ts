/** Where Windows Terminal is the default terminal, it shows programs that are not its descendants. */
import { C, user32 } from "./api/windows.js";
import { pidOf, windowsOfClass } from "./hwnd.js";
import { snapshotProcesses } from "./processes.js";

/** A hidden window, which counts as that of the console's first program. The terminal makes its own window the owner. */
const PSEUDO_CONSOLE = "PseudoConsoleWindow";
const TERMINAL = "CASCADIA_HOSTING_WINDOW_CLASS";

/** Such a program has started a console host of its own, which has passed it on. Else the terminal starts that. */
function wasHandedOver(pid: number): boolean {
  return [...snapshotProcesses().values()].some(({ parent, name }) => parent === pid && /^conhost\.exe$/i.test(name));
}

/** The other processes in whose windows these are shown. Where the owner is missing, any Windows Terminal may be it. */
export function terminalsOf(pids: number[]): number[] {
  const shownIn = (hwnd: number): number[] => {
    const owner = user32.GetWindow(hwnd, C.GW_OWNER);
    if (owner) return [owner];
    return wasHandedOver(pidOf(hwnd)) ? windowsOfClass(TERMINAL) : [];
  };
  const consoles = windowsOfClass(PSEUDO_CONSOLE).filter((hwnd) => pids.includes(pidOf(hwnd)));
  return [...new Set(consoles.flatMap(shownIn).map(pidOf))].filter((pid) => !pids.includes(pid));
}
