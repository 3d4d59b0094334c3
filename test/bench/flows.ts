/** Flows: saved and recorded ones run again, after changes, and as a batch. BENCH_FLOWS picks parts and BENCH_TASKS tasks. */
import { film } from "./flows/film.js";
import { CHANGES, runChanged, runRows } from "./flows/form.js";
import { replay } from "./flows/replays.js";
import { type Group, median, NONE, type Row, timesLess } from "./rig/rows.js";
import { form, longPage } from "./tasks/browser.js";
import { editor, letter, settings } from "./tasks/mousepad.js";
import { calculator, dialog, list } from "./tasks/small.js";
import { spreadsheet } from "./tasks/spreadsheet.js";
import type { Task } from "./tasks/task.js";
import { files } from "./tasks/thunar.js";

const SAVED = [longPage, spreadsheet, files, letter, editor, settings, list, form, calculator, dialog];
const RECORDED = [files, editor, settings, form, calculator];
/** These have a step for each field or choice. The others are one or two steps, or mostly wait for their program. */
const TIMED = [form, settings, editor];
const AT_ONCE = 3;

const isChosen = (variable: string, name: string) => process.env[variable]?.split(",").includes(name) ?? true;

async function inLanes(works: (() => Promise<Row[]>)[]): Promise<Row[]> {
  const rows: Row[][] = [];
  const waiting = [...works.entries()];
  const lane = async () => {
    for (let next = waiting.shift(); next; next = waiting.shift()) rows[next[0]] = await next[1]();
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  return rows.flat();
}

const group: Group = async ({ quick }) => {
  if (process.env.BENCH_FLOWS === "film") await film();
  const [runs, rows] = quick ? [2, 12] : [20, 200];
  const chosen = (part: string, tasks: Task[]) =>
    tasks.filter(({ name }) => isChosen("BENCH_FLOWS", part) && isChosen("BENCH_TASKS", name));
  const replays = (task: Task, byHand: boolean) => async (): Promise<Row[]> => {
    const { wrong } = await replay(task, { runs, byHand }).catch((error) => {
      console.error(`${task.name} could not be shown:`, error);
      return { wrong: runs };
    });
    return [
      {
        name: `Wrong runs of ${runs}, ${byHand ? "recorded" : "saved"}: ${task.name}`,
        unit: "",
        ours: wrong,
        target: NONE,
      },
    ];
  };
  const changed = async (): Promise<Row[]> => {
    const outcomes = Object.values(await runChanged(Object.keys(CHANGES)));
    const count = (wanted: string) => outcomes.filter((each) => each === wanted).length;
    return [
      {
        name: `Runs of ${outcomes.length} on a changed page that did something else`,
        unit: "",
        ours: count("else"),
        target: NONE,
      },
      { name: "… that stopped", unit: "", ours: count("stopped") },
    ];
  };
  const batch = async (): Promise<Row[]> => {
    const { wrong, doubtful, killed } = await runRows(rows, [Math.round(rows / 3), Math.round((2 * rows) / 3)]);
    return [
      {
        name: `Rows of ${rows}, with ${killed} kills, neither sent once nor marked`,
        unit: "",
        ours: wrong,
        target: NONE,
      },
      { name: "… marked as doubtful", unit: "", ours: doubtful },
    ];
  };
  const counted = await inLanes([
    ...Object.entries({ batch, changed }).flatMap(([part, work]) => (isChosen("BENCH_FLOWS", part) ? work : [])),
    ...chosen("saved", SAVED).map((task) => replays(task, false)),
    ...chosen("recorded", RECORDED).map((task) => replays(task, true)),
  ]);
  const timed: Row[] = [];
  for (const task of chosen("timed", TIMED)) {
    const { flowMs, singlesMs } = await replay(task, { runs: quick ? 2 : 5, singles: quick ? 2 : 5 });
    timed.push({
      name: `A flow, against single calls: ${task.name}`,
      unit: "ms",
      ours: median(flowMs),
      baseline: median(singlesMs),
      target: timesLess(3),
    });
  }
  return [...counted, ...timed];
};

export default group;
