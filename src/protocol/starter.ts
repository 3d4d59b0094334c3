/** What a program that the launcher has started learns from it, and tells it. */
import { writeSync } from "node:fs";

export const STARTER = "DESKWATCH_STARTER";

/** In a program that `launch` has started, the token of the process that called it. It goes no further. */
export function takeStarter(): string | undefined {
  const token = process.env[STARTER];
  delete process.env[STARTER];
  return token;
}

/** Such a program's report: why it failed, or "" for success. */
export function tellLauncher(failure: string): void {
  try {
    writeSync(1, `${JSON.stringify(failure)}\n`);
  } catch {
    // The launcher has gone with its host.
  }
}
