/**
 * A result whose `data` is very large, as a picture's can be, crosses in parts, since Node holds a copy of each message
 * on both sides. Each side also frees one such result before the next comes.
 */
import { collect } from "./memory.js";

/** More than a 1440p picture. Smaller parts cost more in collections than they save. */
const PART_BYTES = 12 * 2 ** 20;

export interface Part {
  at: number;
  total: number;
  bytes: Uint8Array;
}

/** Gives what is left to send of `result`. */
export async function sendParts(result: unknown, send: (part: Part) => Promise<void>): Promise<unknown> {
  const data = (result as { data?: unknown } | null | undefined)?.data;
  if (!(data instanceof Uint8Array) || data.length <= PART_BYTES) return result;
  for (let at = 0; at < data.length; at += PART_BYTES) {
    await send({ at, total: data.length, bytes: data.subarray(at, at + PART_BYTES) });
  }
  setImmediate(collect);
  return { ...(result as object), data: undefined };
}

/** The other end, for one call. */
export class Parts {
  private data?: Uint8Array;

  add({ at, total, bytes }: Part): void {
    if (!this.data) {
      collect();
      this.data = new Uint8Array(total);
    }
    this.data.set(bytes, at);
  }

  complete(rest: unknown): unknown {
    return this.data ? { ...(rest as object), data: this.data } : rest;
  }
}
