import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { DeskError, messageOf } from "../streams/errors.js";

export function notUtf8(file: string): DeskError {
  return new DeskError("invalid", `${file} can't be read: it is not UTF-8. Save it as UTF-8.`);
}

/** The text of a file that people edit, BOM included. Undefined if there is no such file. */
export function readText(file: string, maxBytes: number): string | undefined {
  let bytes: Buffer;
  try {
    const found = statSync(file, { throwIfNoEntry: false });
    if (!found) return undefined;
    if (!found.isFile() || found.size > maxBytes) throw new Error(`it is not a file of at most ${maxBytes} bytes`);
    bytes = readFileSync(file);
  } catch (error) {
    throw new DeskError("invalid", `${file} can't be read: ${messageOf(error)}. Mend or remove it.`);
  }
  // UTF-16 without a BOM can pass for UTF-8 with NULs.
  if (!isUtf8(bytes) || bytes.includes(0)) throw notUtf8(file);
  return bytes.toString();
}
