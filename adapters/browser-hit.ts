/** A browser's hit test, on any platform. */
import { setTimeout as delay } from "node:timers/promises";
import type { NodeId } from "../streams/ports.js";

const GAP_MS = 15;
/** How long the page's process is given to find that something lies on an element. */
export const PATIENCE_MS = { unlikely: 30, possible: 200 };
const CAP_MS = 500;

/**
 * Chromium answers at once with a guess, and has the page's own answer only for a later question. So this asks until
 * two answers after the first agree. That the element itself is hit is believed only after `patienceMs`, since the
 * guess nearly always says so.
 */
export async function browserHit(ask: () => Promise<NodeId[]>, id: NodeId, patienceMs: number): Promise<NodeId[]> {
  await ask();
  const started = performance.now();
  for (let last: NodeId[] | undefined; ; ) {
    await delay(GAP_MS);
    const line = await ask();
    const waited = performance.now() - started;
    const isSteady = last !== undefined && last[0] === line[0];
    if ((isSteady && (waited >= patienceMs || !line.includes(id))) || waited >= CAP_MS) return line;
    last = line;
  }
}
