/**
 * A result whose `data` is very large, as a picture's can be, crosses in parts, since Node holds a copy of each message
 * on both sides.
 */
import { collect, SLACK_BYTES } from "./memory.js";

/** A part holds more than a 1440p picture. Smaller parts cost more in collections than they save. */
const PART_BYTES = 12 * 2 ** 20;

export interface Part {
  at: number;
  total: number;
  bytes: Uint8Array;
}

interface Channel {
  part(part: Part): Promise<void>;
  /** All that no part has carried. */
  rest(value: unknown, sent?: () => void): void;
}

/** A picture's copies are freed once it has left, while the daemon encodes it. */
export async function sendResult(result: unknown, send: Channel): Promise<void> {
  const data = (result as { data?: unknown } | null | undefined)?.data;
  if (!(data instanceof Uint8Array) || data.length < SLACK_BYTES) return send.rest(result);
  const inParts = data.length > PART_BYTES;
  for (let at = 0; inParts && at < data.length; at += PART_BYTES) {
    await send.part({ at, total: data.length, bytes: data.subarray(at, at + PART_BYTES) });
  }
  send.rest(inParts ? { ...(result as object), data: undefined } : result, () => setImmediate(collect));
}

/** The other end, for one call. It frees the last such result before this one takes its room. */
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
