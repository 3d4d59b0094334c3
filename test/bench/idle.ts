/**
 * What watching costs while nothing changes. Only CPU time is counted, so the scenes can run side by side.
 *
 * - Ours is the daemon, the helpers and the relay over 60 s after the warm-up, with the window mirrored and a client
 *   subscribed. A figure of 0 means that no thread ran in that minute.
 * - Polling counts the poller, the accessibility bus, and the application less what it uses at rest.
 * - The browser's CPU is that of all its processes, with nothing taken off for us: in the same 60 s, and during 15 s of
 *   a `wait_for`.
 */
import { setTimeout as delay } from "node:timers/promises";
import { startBaseline } from "./rig/baseline.js";
import { groupOf, meter } from "./rig/processes.js";
import { type Group, timesLess } from "./rig/rows.js";
import { factory, page, type Scene, WARM_UP_MS, wholeMap, withOurs, withScene } from "./rig/scene.js";

const unit = "ms/s";

/** CPU milliseconds a second of each set of processes, while `work` runs. */
async function during(work: () => Promise<unknown>, ...sets: (() => number[])[]): Promise<number[]> {
  const meters = sets.map(meter);
  await work();
  return meters.map((used) => used().msPerSecond);
}

function watched({ desktop, app }: Scene, ms: number) {
  const application = () => groupOf(app.pid);
  return withOurs(desktop, async (ours) => {
    await ours.client.subscribeResource({ uri: "deskwatch://events" });
    await wholeMap(ours, app.elements);
    await delay(WARM_UP_MS);
    const [own, idle] = await during(
      () => delay(ms),
      () => [...ours.pids, ours.client.pid],
      application,
    );
    const wait = () => ours.call("wait_for", { text: "what never comes", timeout_s: ms / 4000 });
    const [waiting] = await during(wait, application);
    return { own, idle, waiting };
  });
}

/** The application's own animations are not the poller's doing, so what it uses at rest is taken off. */
async function polled({ desktop, app }: Scene, polls: number) {
  const sets = [app.pid, desktop.pids.accessibilityBus].map((leader) => () => groupOf(leader));
  const [rest] = await during(() => delay(2000 * polls), ...sets);
  const poller = await startBaseline(desktop, "poll", app.pid);
  await poller.next();
  const walks = async () => {
    for (let count = 0; count < polls; count++) await poller.next();
  };
  const [application, bus, own] = await during(walks, ...sets, () => [poller.pid]);
  await poller.stop();
  return { application: application - rest, all: application - rest + bus + own };
}

const group: Group = ({ quick }) =>
  withScene(factory, (first) =>
    withScene(page, async (second) => {
      const [ms, polls] = quick ? [12_000, 1] : [60_000, 3];
      const scenes = [first, second];
      const runs = scenes.map((scene) => watched(scene, ms));
      // Each must get to stop its daemon, also if another fails.
      await Promise.allSettled(runs);
      const ours = await Promise.all(runs);
      const poller = [await polled(first, polls), await polled(second, polls)];
      const browser = { unit, baseline: poller[1].application };
      return [
        ...scenes.map(({ app }, at) => ({
          name: `Idle CPU against polling, ${app.label}`,
          unit,
          ours: ours[at].own,
          baseline: poller[at].all,
          target: timesLess(50),
          goal: timesLess(100),
          minor: app === first.app,
        })),
        { ...browser, name: "The browser's CPU, watched against polled", ours: ours[1].idle, goal: timesLess(100) },
        { ...browser, name: "The browser's CPU, waited on against polled", ours: ours[1].waiting, goal: timesLess(4) },
      ];
    }),
  );

export default group;
