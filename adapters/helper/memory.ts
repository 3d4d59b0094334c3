/**
 * Keeps the daemon and its helpers small, since they run all day. A screenshot leaves several copies of itself on each
 * side of a helper's channel, and a large tree much garbage. Each measure here tells what it saves of their memory
 * together, as `npm run bench -- --only footprint` weighs it.
 */
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/**
 * Without these, glibc keeps freed blocks of a bitmap's size, and a heap for each thread. They save about a fifth
 * straight after screenshots: 171 MB against 212.
 */
export const ALLOCATOR_ENV = { MALLOC_ARENA_MAX: "2", MALLOC_MMAP_THRESHOLD_: String(2 ** 20) };

/** A small young generation saves a fifth after maps of a large page: 125 MB against 158. */
export const HEAP_FLAGS = ["--max-semi-space-size=4"];

/** Buffers are left to V8 below this size, which is less than a 1080p bitmap's. */
export const SLACK_BYTES = 4 * 2 ** 20;

/** Buffers that were in use during a young collection need a full one, which waits until pictures have paused. */
const PAUSE_MS = 500;

let gc: ((options?: { type: "minor" }) => void) | undefined;
let pause: NodeJS.Timeout | undefined;
let floor = Number.POSITIVE_INFINITY;

const buffered = (): number => getHeapStatistics().external_memory;

/**
 * Forces a collection, which is a full one unless told otherwise. Forced collections save over a quarter once
 * screenshots have paused: 154 MB against 217.
 */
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
