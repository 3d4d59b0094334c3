import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** An empty file, whose presence lets `pause` survive a restart. */
const markIn = (stateDir: string): string => join(stateDir, "paused");

export function isMarkedPaused(stateDir: string): boolean {
  return existsSync(markIn(stateDir));
}

export function markPaused(stateDir: string, paused: boolean): void {
  if (paused) writeFileSync(markIn(stateDir), "");
  else rmSync(markIn(stateDir), { force: true });
}
