import { phrase } from "../../kit/shapes.js";

export const windowId = phrase.describe("An id from list_windows, or part of a title.");

/** The core's name for a window. The original writes an X window's id in hexadecimal. */
export function fromOriginal(id: string): string {
  return /^\s*0x[\da-f]{1,16}\s*$/i.test(id) ? String(BigInt(id)) : id;
}

export function toOriginal(id: string): string {
  return process.platform !== "win32" && /^\d+$/.test(id) ? `0x${BigInt(id).toString(16)}` : id;
}
