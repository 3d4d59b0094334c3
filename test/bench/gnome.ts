/**
 * The tasks on GNOME's Wayland session, and a click, a shot and idling there against X11. BENCH_TASKS picks tasks.
 *
 * The costs are those of the GTK 3 fixture on a headless GNOME Shell, which draws without a GPU, and on Xvfb: the
 * medians of 60 calls each, and the CPU time of the daemon and its helpers over 60 s after the warm-up. In the tasks
 * each program runs on Wayland.
 */
import { setTimeout as delay } from "node:timers/promises";
import type { PrivateDesktop } from "../../adapters/private-desktop/index.js";
import { startFixture } from "../support/fixture.js";
import { GnomeShell } from "../support/gnome.js";
import { meter } from "./rig/processes.js";
import { type Group, median, type Row, repeat, timed, within, wrongRuns } from "./rig/rows.js";
import { type Ours, WARM_UP_MS, withDesktop, withOurs } from "./rig/scene.js";
import { form, longPage } from "./tasks/browser.js";
import { editor, letter, settings } from "./tasks/mousepad.js";
import { runTask } from "./tasks/run.js";
import { calculator, dialog, list } from "./tasks/small.js";
import { spreadsheet } from "./tasks/spreadsheet.js";
import type { Room } from "./tasks/task.js";
import { files } from "./tasks/thunar.js";

const TASKS = [calculator, editor, form, dialog, spreadsheet, files, settings, letter, longPage, list];

function withGnome<T>(work: (desktop: PrivateDesktop, press: Room["press"]) => Promise<T>): Promise<T> {
  return withDesktop(async (plain) => {
    const shell = new GnomeShell();
    const env = { ...plain.env, ...(await shell.start(plain, plain.dir)) };
    const spawn: PrivateDesktop["spawn"] = (command, args, options) =>
      plain.spawn(command, args, { ...options, env: { ...env, ...options?.env } });
    const press: Room["press"] = async (...chords) => {
      for (const chord of chords) await shell.press(...chord.replace("ctrl", "Control_L").split("+"));
    };
    return work({ ...plain, env, spawn }, press).finally(() => shell.close());
  });
}

async function open(desktop: PrivateDesktop, { call, client }: Ours): Promise<void> {
  await startFixture(desktop, "gtk3");
  await call("wait_for", { window: "Fixture", target: "Count" });
  await client.subscribeResource({ uri: "deskwatch://events" });
}

/** Both desktops are up together, and take turns. */
const costs = (quick: boolean) =>
  withDesktop((plain) =>
    withGnome((shell) =>
      withOurs(plain, (onX11) =>
        withOurs(shell, async (onGnome) => {
          await Promise.all([open(plain, onX11), open(shell, onGnome)]);
          const inTurns = async (tool: string, args: Record<string, unknown>) => {
            const turn = ({ call }: Ours) => repeat(10, () => timed(() => call(tool, args)));
            const rounds = await repeat(quick ? 1 : 6, async () => [await turn(onX11), await turn(onGnome)]);
            const [baseline, ours] = [0, 1].map((side) => median(rounds.flatMap((round) => round[side])));
            return { ours, baseline };
          };
          const click = await inTurns("click", { window: "Fixture", target: "Count", route: "foreground" });
          const shot = await inTurns("shot", { window: "Fixture" });
          const screen = await inTurns("shot", { region: [0, 0, 1600, 1000] });
          await delay(quick ? 0 : WARM_UP_MS);
          const meters = [onX11, onGnome].map(({ pids }) => meter(() => pids));
          await delay(quick ? 5000 : 60_000);
          const [baseline, ours] = meters.map((used) => used().msPerSecond);
          return { click, shot, screen, idle: { ours, baseline } };
        }),
      ),
    ),
  );

const group: Group = async ({ quick }) => {
  const { click, shot, screen, idle } = await costs(quick);
  const rows: Row[] = [
    { name: "GNOME against X11: a real click", unit: "ms", ...click, target: within(2) },
    { name: "… a shot of a window", unit: "ms", ...shot, target: within(2) },
    { name: "… a shot of the screen", unit: "ms", ...screen, target: within(2) },
    { name: "… idle CPU", unit: "ms/s", ...idle, target: within(1) },
  ];
  const runs = quick ? 2 : 20;
  const tasks: Row[] = [];
  for (const task of TASKS.filter(({ name }) => process.env.BENCH_TASKS?.split(",").includes(name) ?? true)) {
    const outcomes = await runTask(task, { ours: runs, peers: 0 }, withGnome).catch((error) => {
      console.error(`${task.name} could not be set up:`, error);
      return [];
    });
    tasks.push({ name: task.name, unit: "", ours: runs - outcomes.filter(({ right }) => right).length });
  }
  return [...rows, ...wrongRuns("tasks on GNOME", runs, tasks)];
};

export default group;
