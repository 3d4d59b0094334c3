import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";

const LOCK_EX_NB = 2 | 4;

/** On Linux `flock` and the lock of `tryLock` don't see each other. A descriptor may hold both. */
function tryFlock(fd: number): boolean {
  const koffi: typeof import("koffi") = createRequire(import.meta.url)("koffi");
  const isTaken = koffi.load(null).func("int flock(int, int)")(fd, LOCK_EX_NB) === 0;
  // A file system without such locks has no holder of one.
  return isTaken || koffi.errno() !== koffi.os.errno.EAGAIN;
}

/**
 * Takes the OS lock on a file and gives its release, or null if another holds it. The OS frees it however the process
 * ends. Never delete the file: a newcomer would lock another one of the same name. With `alsoFlock` it
 * excludes, and is excluded by, other programs' `flock` too.
 */
export function tryLock(file: string, { alsoFlock = false } = {}): (() => void) | null {
  // Loaded here, so that a system that refuses the library fails a call, which the starting daemon can report.
  const native: { tryLock(fd: number): boolean } = createRequire(import.meta.url)("fs-native-extensions");
  const fd = openSync(file, "a+", 0o600);
  let held = false;
  try {
    held = native.tryLock(fd) && (!alsoFlock || process.platform !== "linux" || tryFlock(fd));
  } catch (error) {
    // libuv's name for Windows' ERROR_LOCK_VIOLATION.
    if ((error as NodeJS.ErrnoException).code !== "EBUSY") throw error;
  } finally {
    if (!held) closeSync(fd);
  }
  return held ? () => closeSync(fd) : null;
}
