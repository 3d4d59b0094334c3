/** Which reads of an element keep running out of time, so that one slow element doesn't fail every scan of its window. */
import { hasCode } from "../../../streams/errors.js";
import type { Turn } from "../lane.js";
import { MAX_TEXT_CHARS } from "../tree.js";
import type { Entry } from "./entries.js";

/** A container that can't be listed in time this often is read like a huge list, and a text by its beginning. */
const MAX_TIMEOUTS = 2;
export const SLOW_TEXT_CHARS = 10_000;

type Part = keyof Entry["timeouts"];

export const isSlow = (entry: Entry | undefined, part: Part): boolean => (entry?.timeouts[part] ?? 0) >= MAX_TIMEOUTS;

export const textLimitOf = (entry: Entry): number | undefined =>
  isSlow(entry, "text") || isSlow(entry, "whole") ? MAX_TEXT_CHARS : undefined;

/** Notes whether `read` runs out of time. */
export async function counted<T>(turn: Turn, entry: Entry, part: Part, read: () => Promise<T>): Promise<T> {
  try {
    const result = await read();
    turn.check();
    if (!isSlow(entry, part)) entry.timeouts[part] = 0;
    return result;
  } catch (error) {
    if (hasCode(error, "unresponsive")) entry.timeouts[part]++;
    throw error;
  }
}
