/**
 * Counts the calls that the mirror makes across processes through UI Automation, on the test COM server.
 *
 * It runs under Wine. The server counts pings and each call that would reach the application, but not the adding of
 * handlers. The window has 20 groups of 99 buttons or labels.
 */
import { asyncScheduler, filter, firstValueFrom, timeout } from "rxjs";
import { PROPERTY } from "../../adapters/uia/com/ids.js";
import { Mirror } from "../../streams/mirror/mirror.js";
import { createShares } from "../../streams/mirror/share.js";
import { walk } from "../../streams/mirror/view.js";
import { NEVER_ABORTED } from "../../streams/wait.js";
import { type Server, startServer } from "../adapters/uia/server.js";
import { startWindows } from "../support/windows.js";
import { atMost, type Group } from "./rig/rows.js";

const GROUPS = 20;
const GROUP_SIZE = 99;
const CHANGE_WAIT_MS = 20_000;
const MOST_CALLS = 5;
const NO_RECHECK = { maxAgeMs: Number.MAX_VALUE };

export interface UiaCalls {
  /** In the mirror, below the window itself. */
  elements: number;
  /** For opening and scanning the window, apart from adding its event handlers. */
  scan: number;
  /** From one label's change to its diff, and for one look at the window afterwards. */
  change: number;
  /** The part of `change` that the mirror's own books show: all but the look's barrier. */
  reported: number;
}

/** The server does the counting. */
export async function countCalls(server: Server): Promise<UiaCalls> {
  const { node, info } = await server.window();
  let label = 0;
  for (let group = 0; group < GROUPS; group++) {
    const parent = await server.add(node, "Group", `Group ${group}`);
    label = await server.fill(parent, group % 2 ? "Text" : "Button", GROUP_SIZE);
  }
  const stats = { nodes_reread: 0, nodes_scanned: 0, calls_reread: 0, calls_scanned: 0 };
  let refs = 0;
  const mirror = new Mirror(info, Number.NEGATIVE_INFINITY, createShares(asyncScheduler), {
    port: server.trees.port,
    clock: asyncScheduler,
    stats,
    newRef: () => `e${refs++}`,
    limits: () => ({ maxNodes: 10_000, readUnmarked: false }),
    automatic: () => true,
  });
  const hints = server.trees.batches$.subscribe((batch) => {
    for (const hint of batch.hints) if (hint.kind !== "reset" && hint.window === info.id) mirror.hint(hint);
  });
  const calls = async () => (await server.books()).calls;
  try {
    const atStart = await calls();
    await mirror.ready(NO_RECHECK, NEVER_ABORTED);
    if (!mirror.view) throw mirror.problem ?? new Error("The served window has no tree.");
    const scanned = await calls();
    let elements = 0;
    walk(mirror.view, () => void elements++);

    // Handlers that were slow to be added end in one more scan, which is no cost of the change.
    await server.listening();
    await mirror.refresh(NO_RECHECK, NEVER_ABORTED);
    const [before, booked] = [await calls(), stats.calls_reread + stats.calls_scanned];
    const changed = mirror.commits$.pipe(filter(({ differences }) => differences.length === 1));
    await server.set(label, { Name: "Changed" });
    await Promise.all([
      firstValueFrom(changed.pipe(timeout(CHANGE_WAIT_MS))),
      server.raise("property", label, PROPERTY.Name),
    ]);
    await mirror.refresh(NO_RECHECK, NEVER_ABORTED);
    const reported = stats.calls_reread + stats.calls_scanned - booked;
    return { elements, scan: scanned - atStart, change: (await calls()) - before, reported };
  } finally {
    hints.unsubscribe();
    mirror.close();
  }
}

/** The same in a Wine rig of its own. */
async function uiaCalls(): Promise<UiaCalls> {
  const rig = await startWindows();
  try {
    const server = await startServer(rig);
    return await countCalls(server).finally(server.trees.close);
  } finally {
    await rig.stop();
  }
}

const group: Group = async () => {
  const { elements, scan, change } = await uiaCalls();
  const window = `${elements.toLocaleString("en")} elements`;
  const target = atMost(MOST_CALLS);
  return [
    { name: `UIA calls for one changed label among ${window}`, unit: "", ours: change, target },
    { name: `UIA calls for the first scan of ${window}`, unit: "", ours: scan, minor: true },
  ];
};

export default group;
