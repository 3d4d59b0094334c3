import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";

/**
 * Takes the OS lock on a file and gives its release, or null if another holds it. The OS frees it however the process
 * ends. Never delete the file: a newcomer would lock another one of the same name.
 */
export function tryLock(file: string): (() => void) | null {
  // Loaded here, so that a system that refuses the library fails a call, which the starting daemon can report.
  const native: { tryLock(fd: number): boolean } = createRequire(import.meta.url)("fs-native-extensions");
  const fd = openSync(file, "a+", 0o600);
  let held = false;
  try {
    held = native.tryLock(fd);
  } catch (error) {
    // libuv's name for Windows' ERROR_LOCK_VIOLATION.
    if ((error as NodeJS.ErrnoException).code !== "EBUSY") throw error;
  } finally {
    if (!held) closeSync(fd);
  }
  return held ? () => closeSync(fd) : null;
}
