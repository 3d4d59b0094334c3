/**
 * What 50 rules on 5 windows cost while nothing changes.
 *
 * Each of five GTK 3 fixtures has ten conditions of all kinds, against a poller for each fixture. CPU time is counted
 * for 240 s after the warm-up. The memory is PSS, less that of a daemon as old without rules.
 */
import { setTimeout as delay } from "node:timers/promises";
import { startFixture } from "../support/fixture.js";
import { startBaseline } from "./rig/baseline.js";
import { groupOf, meter, pssMegabytes } from "./rig/processes.js";
import { atMost, type Group, repeat, timesLess } from "./rig/rows.js";
import { WARM_UP_MS, withDesktop, withOurs } from "./rig/scene.js";

const WINDOWS = 5;
/** It spans two of the scans by which rules find changes that raise no event. */
const COUNTED_MS = 240_000;
const POLLED_MS = 10_000;
const CONDITIONS = [
  ...["FAILED", "passed", "Disk full"].map((text) => ({ text })),
  ...["^error", "(?i)fail(ed|ure)", "\\d+ new"].map((matches) => ({ matches })),
  { target: "slider Volume", above: 90 },
  { target: "checkbox Agree", state: "checked" },
  { target: "list Items", changed: true },
  { target: "button Count", state: "absent" },
];

export const alongside = true;

const group: Group = ({ quick }) =>
  withDesktop(async (desktop) => {
    const fixtures = await repeat(WINDOWS, (at) => startFixture(desktop, "gtk3", { title: `Idle ${at}` }));
    const others = () => [...fixtures.map(({ pid }) => pid), desktop.pids.accessibilityBus].flatMap(groupOf);
    /** The applications and the bus count for both sides, less what they use at rest. */
    const cpuOf = async (pids: number[], ms: number) => {
      const used = meter(() => [...pids, ...others()]);
      await delay(ms);
      return used().msPerSecond;
    };
    const [warmUpMs, countedMs] = quick ? [10_000, 10_000] : [WARM_UP_MS, COUNTED_MS];
    // A second daemon, as old and with no rule, is what the memory is compared with.
    const { cpu, memory } = await withOurs(desktop, (bare) =>
      withOurs(desktop, async ({ call, pids, client }) => {
        for (const { title: window } of fixtures) {
          for (const [at, condition] of CONDITIONS.entries()) {
            const answer = await call("rule", { name: `${window} ${at}`, when: { window, ...condition } });
            if (!answer.includes(`watches window`) || answer.includes("blind")) throw new Error(answer);
          }
        }
        await delay(warmUpMs);
        const cpu = await cpuOf([...pids, client.pid], countedMs);
        return { cpu, memory: pssMegabytes(pids) - pssMegabytes(bare.pids) };
      }),
    );
    const rest = await cpuOf([], POLLED_MS);
    const pollers = await repeat(WINDOWS, (at) => startBaseline(desktop, "poll", fixtures[at].pid));
    const polled = await cpuOf(
      pollers.map(({ pid }) => pid),
      POLLED_MS,
    );
    await Promise.all(pollers.map(({ stop }) => stop()));
    const name = "50 rules on 5 idle windows";
    return [
      {
        name: `${name}: CPU against polling`,
        unit: "ms/s",
        ours: Math.max(0, cpu - rest),
        baseline: polled - rest,
        target: timesLess(50),
      },
      { name: "… the memory that they add", unit: "MB", ours: memory, target: atMost(20) },
    ];
  });

export default group;
