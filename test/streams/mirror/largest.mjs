/** Mirrors a made-up window of NODES nodes with a `max_nodes` of LIMIT, renames a button, and prints what it saw. */
import { asyncScheduler } from "rxjs";
import { Mirror } from "../../../dist/streams/mirror/mirror.js";
import { createShares } from "../../../dist/streams/mirror/share.js";
import { NEVER_ABORTED } from "../../../dist/streams/wait.js";

const FAN = 100;
const [count, maxNodes] = process.argv.slice(2).map(Number);
const names = new Map();

function nodeOf(id) {
  const first = Number(id) * FAN + 1;
  const children = Array.from({ length: Math.max(0, Math.min(FAN, count - first)) }, (_, at) => `${first + at}`);
  const role = children.length > 0 ? "group" : "button";
  return { id, role, name: names.get(id) ?? `Node ${id}`, states: [], actions: [], children };
}

const port = {
  open: async () => "0",
  sync: async () => {},
  read: async (_, ids) => ({ nodes: ids.map(nodeOf), gone: [], calls: 1 }),
};
let refs = 0;
const mirror = new Mirror({ id: "1", kind: "normal" }, -Infinity, createShares(asyncScheduler), {
  port,
  clock: asyncScheduler,
  stats: {},
  newRef: () => `e${++refs}`,
  limits: () => ({ maxNodes }),
  automatic: () => false,
});
await mirror.refresh({ maxAgeMs: 0 }, NEVER_ABORTED);

const changed = [];
mirror.commits$.subscribe(({ differences }) => changed.push(...differences));
names.set(`${maxNodes - 1}`, "Renamed");
await mirror.reread(`${maxNodes - 1}`, NEVER_ABORTED);
console.log(JSON.stringify({ nodes: mirror.tree.size, gap: mirror.gap ?? null, changes: changed.length }));
