/**
 * Ten tasks on real applications: how often they come out right, and the calls and characters that they take.
 *
 * A task begins with its application open and focused, and is checked without deskwatch: in a file, a server or the
 * program's own output. deskwatch does each 20 times, each on a new connection, and nothing is tried again. Two scripts
 * take turns at that, `knowing` and `newcomer` (tasks/task.ts). Mousepad and zenity start afresh for each run; the
 * others stay open, and so stay mirrored.
 *
 * xa11y does the calculator, the editor, the form and the dialog, and Playwright the two tasks in a browser, 3 times
 * each, by the shortest way found for a caller that knows the application. 500 ms pass between their calls, so that is
 * how often xa11y polls for the dialog. Playwright's loading of the page isn't counted.
 *
 * Calls, and the characters of their results, are medians of the runs that came out right. BENCH_TASKS="editor,long
 * list" runs only those tasks.
 */
import { installed, type PeerName } from "./rig/peers.js";
import { atMost, type Group, median, type Row, type Target, timesLess, UNMEASURED, wrongRuns } from "./rig/rows.js";
import { form, longPage } from "./tasks/browser.js";
import { editor, letter, settings } from "./tasks/mousepad.js";
import { type Caller, type Outcome, runTask } from "./tasks/run.js";
import { calculator, dialog, list } from "./tasks/small.js";
import { spreadsheet } from "./tasks/spreadsheet.js";
import type { Task } from "./tasks/task.js";
import { files } from "./tasks/thunar.js";

const BASIC = [calculator, editor, form];
const FURTHER = [spreadsheet, files, settings, letter, longPage, list];
/** Nothing is timed, and most of a task is waiting for its application. */
const AT_ONCE = 3;

const group: Group = async ({ quick }) => {
  await Promise.all([installed("xa11y"), installed("Playwright")]);
  const runs = { ours: quick ? 2 : 20, peers: quick ? 1 : 3 };
  const only = process.env.BENCH_TASKS?.split(",");
  const outcomes = new Map<Task, Outcome[]>();
  const waiting = [...FURTHER, dialog, ...BASIC].filter(({ name }) => only?.includes(name) ?? true);
  const lane = async () => {
    for (let task = waiting.shift(); task; task = waiting.shift()) outcomes.set(task, await runTask(task, runs));
  };
  for (const ended of await Promise.allSettled(Array.from({ length: AT_ONCE }, lane)))
    if (ended.status === "rejected") throw ended.reason;

  /** The sum over tasks of the median of the runs that came out right. */
  const cost = (tasks: Task[], caller: Caller, unit: "calls" | "characters") =>
    tasks.reduce((sum, task) => {
      const right = outcomes.get(task)?.filter((each) => each.caller === caller && each.right) ?? [];
      return sum + (right.length > 0 ? median(right.map((each) => each[unit])) : UNMEASURED);
    }, 0);
  const against = (peer: PeerName, name: string, tasks: Task[], unit: "calls" | "characters"): Row => ({
    name: `${name}, against ${peer}`,
    unit,
    ours: cost(tasks, "knowing", unit),
    baseline: cost(tasks, peer as Caller, unit),
  });
  /** The calls and the characters of some tasks together, against a peer's. */
  const both = (
    peer: PeerName,
    name: string,
    tasks: Task[],
    targets: { calls?: Target; characters?: Target } = {},
  ): Row[] => [
    { ...against(peer, name, tasks, "calls"), target: targets.calls },
    { ...against(peer, name, tasks, "characters"), name: "… the answers", target: targets.characters },
  ];
  const details: Row[] = [
    ...[...BASIC, dialog].flatMap((task) => both("xa11y", `Task: ${task.name}`, [task], { calls: atMost(1) })),
    ...[form, longPage].flatMap((task) => both("Playwright", `Task: ${task.name}`, [task])),
    { name: "The six further tasks", unit: "calls", ours: cost(FURTHER, "knowing", "calls") },
    { name: "… never seen before", unit: "calls", ours: cost(FURTHER, "newcomer", "calls") },
  ];
  const wrong = [...BASIC, dialog, ...FURTHER].map((task) => ({
    name: task.name,
    ours:
      outcomes.get(task)?.filter(({ caller, right }) => /knowing|newcomer/.test(caller) && !right).length ?? UNMEASURED,
  }));
  return [
    ...both("xa11y", "Calculator, editor and form", BASIC, { characters: timesLess(2) }),
    { name: "… never seen before", unit: "calls", ours: cost(BASIC, "newcomer", "calls"), target: atMost(7) },
    ...both("Playwright", "Form and long page", [form, longPage]),
    ...details.map((row) => ({ ...row, minor: true })),
    ...wrongRuns("tasks", runs.ours, wrong),
  ];
};

export default group;
