/**
 * With no client, nothing may wake the daemon or its helpers.
 *
 * A wake-up is a voluntary context switch of any of their threads. Counting starts 200 s after the last client left.
 */
import { setTimeout as delay } from "node:timers/promises";
import { meter } from "./rig/processes.js";
import { type Group, NONE } from "./rig/rows.js";
import { withDesktop, withOurs } from "./rig/scene.js";

/** For about three minutes after its last work, V8 looks every 8 s for a moment to give memory back. */
const WARM_UP_MS = 200_000;
const COUNTED_MS = 30_000;

export const alongside = true;

const group: Group = async ({ quick }) =>
  quick
    ? []
    : withDesktop((desktop) =>
        withOurs(desktop, async ({ client, pids }) => {
          await client.close();
          await delay(WARM_UP_MS);
          const used = meter(() => pids);
          await delay(COUNTED_MS);
          return [{ name: "Wake-ups in 30 s with no client", unit: "", ours: used().wakeUps, goal: NONE }];
        }),
      );

export default group;
