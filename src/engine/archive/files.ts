/** Writes that a crash or a full disk leaves whole or undone. */

import { open, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import stubborn from "stubborn-fs";
import { DeskError } from "../../../streams/errors.js";

/** Windows refuses a rename while a reader or a virus scanner has either file open. */
const HELD_MS = 5000;
export const PRIVATE = 0o600;

/** Only for the holder of the session's lock: all its writes in a folder share one temporary file. */
export async function writeWhole(file: string, content: string | Buffer): Promise<void> {
  const partial = join(dirname(file), ".partial");
  try {
    await rm(partial, { force: true });
    await writeFile(partial, content, { flag: "wx", mode: PRIVATE, flush: true });
    await stubborn.retry.rename({ timeout: HELD_MS })(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
  // Windows can't open a folder for this, and logs the rename itself.
  if (process.platform === "win32") return;
  const folder = await open(dirname(file), "r");
  await folder.sync().finally(() => folder.close());
}

/** What the system refuses, in words for the person. Other errors pass. */
export function diskError(error: unknown, dir: string): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (!syscall) return error;
  const full = code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG";
  const message = full
    ? `The disk that holds ${dir} is full. Nothing earlier is lost: free some space, and go on.`
    : `The archive at ${dir} can't be used (${code}). Check that the folder is there and yours to write to.`;
  return new DeskError("blocked", message, { cause: error });
}
