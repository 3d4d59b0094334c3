/**
 * Flows: saved and recorded ones run again, after changes, and as a batch. BENCH_TASKS picks tasks, and BENCH_FLOWS
 * these parts:
 *
 * - `saved` and `recorded`: a task is done once and saved, or played by xdotool and recorded. It is then run 20 times,
 *   each with one call and other inputs.
 * - `changed`: each of the form's five controls is renamed, removed, doubled in place and in another form, and meets
 *   two kinds of dialog. The server says what arrived.
 * - `batch`: the same command is run until none of 200 rows is left. The daemon is killed after a third of them and
 *   after two thirds.
 * - `timed`: the medians of 5 runs, each begun a second after its set-up. No time passes between the single calls.
 * - `film`, only when it is asked for alone, makes the README's animation.
 */
import { film } from "./flows/film.js";
import { CHANGES, runChanged, runRows } from "./flows/form.js";
import { replay } from "./flows/replays.js";
import { type Group, median, NONE, type Row, timesLess, wrongRuns } from "./rig/rows.js";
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

type Work = () => Promise<Row[]>;

/** Does all the works, and gives a function that tells the rows of some of them. */
async function inLanes(works: Work[]): Promise<(some: Work[]) => Row[]> {
  const rows = new Map<Work, Row[]>();
  const waiting = [...works];
  const lane = async () => {
    for (let work = waiting.shift(); work; work = waiting.shift()) rows.set(work, await work());
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  return (some) => some.flatMap((work) => rows.get(work) ?? []);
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
    return [{ name: task.name, unit: "", ours: wrong }];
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
  const onForm = Object.entries({ batch, changed }).flatMap(([part, work]) =>
    isChosen("BENCH_FLOWS", part) ? work : [],
  );
  const saved = chosen("saved", SAVED).map((task) => replays(task, false));
  const recorded = chosen("recorded", RECORDED).map((task) => replays(task, true));
  const rowsOf = await inLanes([...onForm, ...saved, ...recorded]);
  const counted = [
    ...rowsOf(onForm),
    ...wrongRuns("saved flows", runs, rowsOf(saved)),
    ...wrongRuns("recorded flows", runs, rowsOf(recorded)),
  ];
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
