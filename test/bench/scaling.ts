/**
 * Work must follow the size of the change, not of the window.
 *
 * It counts the CPU time of the daemon, the helpers and the relay: the median of 15 renames on each page. The buttons
 * stand in nameless groups of 100.
 */
import { setTimeout as delay } from "node:timers/promises";
import { meter } from "./rig/processes.js";
import { type Group, median, repeat, within } from "./rig/rows.js";
import { pageOf, withOurs, withScene } from "./rig/scene.js";

const GAP_MS = 400;
const WARM_UP = 5;

function cpuPerChange(controls: number, count: number): Promise<number> {
  return withScene(pageOf(controls, 100), ({ desktop, app }) =>
    withOurs(desktop, async ({ client, call, pids }) => {
      await client.subscribeResource({ uri: "deskwatch://events" });
      const last = `button "Button ${controls / 100 - 1}.99"`;
      if (!(await call("map", { query: last, include_offscreen: true })).includes(last)) {
        throw new Error(`The page of ${controls} controls was not read to its end.`);
      }
      const costs = await repeat(WARM_UP + count, async (index) => {
        const used = meter(() => [...pids, client.pid]);
        await Promise.all([app.change(index + 1), delay(GAP_MS)]);
        return used().cpuMs;
      });
      const seen = await call("watch", { kinds: ["ui"] });
      if (!seen.includes(`"Change ${WARM_UP + count}"`)) throw new Error(`The changes were not followed: ${seen}`);
      return median(costs.slice(WARM_UP));
    }),
  );
}

const group: Group = async ({ quick }) => {
  const count = quick ? 7 : 15;
  const [baseline, ours] = [await cpuPerChange(2000, count), await cpuPerChange(20_000, count)];
  return [
    { name: "Our CPU for one change, 20,000 controls against 2,000", unit: "ms", ours, baseline, goal: within(2) },
  ];
};

export default group;
