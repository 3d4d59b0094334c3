/** A screenshot leaves several copies of itself on each side of a helper's channel. These keep them from piling up. */
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** For the daemon and its helpers. Else glibc keeps freed blocks of a bitmap's size, and a heap for each thread. */
export const ALLOCATOR_ENV = { MALLOC_ARENA_MAX: "2", MALLOC_MMAP_THRESHOLD_: String(2 ** 20) };

/**
 * For them too. The upper bound saves over 20 MB in each that handles large trees. The lower spares a first scan many
 * collections.
 */
export const HEAP_FLAGS = ["--min-semi-space-size=4", "--max-semi-space-size=4"];

/** Less than a 1080p bitmap. */
export const SLACK_BYTES = 4 * 2 ** 20;

/** Buffers that were in use during a young collection need a full one, which waits until pictures have paused. */
const PAUSE_MS = 500;

let gc: ((options?: { type: "minor" }) => void) | undefined;
let pause: NodeJS.Timeout | undefined;
let floor = Number.POSITIVE_INFINITY;

const buffered = (): number => getHeapStatistics().external_memory;

/** A full collection, unless told otherwise. */
export function collect(...options: [] | [{ type: "minor" }]): void {
  if (!gc) {
    setFlagsFromString("--expose-gc");
    gc = runInNewContext("gc") as typeof gc;
  }
  gc?.(...options);
}

/** Frees young buffers, in about a millisecond, if there are many. V8 by itself would wait for tens of megabytes. */
export function freeBuffers(): void {
  const bytes = buffered();
  floor = Math.min(floor, bytes);
  if (bytes - floor < SLACK_BYTES) return;
  collect({ type: "minor" });
  floor = buffered();
  clearTimeout(pause);
  pause = setTimeout(collect, PAUSE_MS).unref();
}
