export interface Options {
  quick: boolean;
}

/** Measures some rows, and ends all that it started. */
export type Group = (options: Options) => Promise<Row[]>;

export interface Target {
  text: string;
  isMet(ours: number, baseline: number): boolean;
}

/** In every row, less is better. */
export interface Row {
  name: string;
  unit: string;
  ours: number;
  baseline?: number;
  /** What the product must reach. */
  target?: Target;
  /** What it aims for beyond that. */
  goal?: Target;
  /** It is printed, but left out of docs/benchmark.md for as long as it meets its target and goal. */
  minor?: boolean;
}

export const timesLess = (factor: number): Target => ({
  text: `${factor}× less`,
  isMet: (ours, baseline) => ours * factor <= baseline,
});

export const within = (factor: number, plusMs = 0): Target => ({
  text: `within ${factor}×${plusMs ? ` + ${plusMs} ms` : ""}`,
  isMet: (ours, baseline) => ours <= baseline * factor + plusMs,
});

export const under = (limit: number): Target => ({ text: `under ${limit}`, isMet: (ours) => ours < limit });

export const atMost = (limit: number): Target => ({ text: `at most ${limit}`, isMet: (ours) => ours <= limit });

export const LESS: Target = { text: "less", isMet: (ours, baseline) => ours < baseline };

/** In place of a figure, as of a peer that could not be installed. */
export const UNMEASURED = Number.NaN;

export const NONE: Target = { text: "none", isMet: (ours) => ours === 0 };

/** One row for the wrong runs of a whole suite, in which each task ran `runs` times, and a minor one for each task. */
export function wrongRuns(suite: string, runs: number, tasks: Pick<Row, "name" | "ours">[]): Row[] {
  if (tasks.length === 0) return [];
  const row = (name: string, ours: number): Row => ({ name, unit: "", ours, target: NONE });
  const all = tasks.reduce((sum, { ours }) => sum + ours, 0);
  return [
    row(`${tasks.length} ${suite}: wrong runs of ${runs * tasks.length}`, all),
    ...tasks.map(({ name, ours }) => ({ ...row(`… ${name}`, ours), minor: true })),
  ];
}

/** By nearest rank. */
export function percentile(samples: number[], share: number): number {
  if (samples.length === 0) throw new Error("There are no samples.");
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] as number;
}

export const median = (samples: number[]) => percentile(samples, 0.5);

/** One after the other. */
export async function repeat<T>(count: number, sample: (index: number) => Promise<T>): Promise<T[]> {
  const samples: T[] = [];
  for (let index = 0; index < count; index++) samples.push(await sample(index));
  return samples;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

const figure = (value: number) =>
  value.toLocaleString("en", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });

function amounts({ unit, ours, baseline }: Row): string {
  const amount = (value: number) =>
    Number.isNaN(value) ? "not measured" : `${figure(value)} ${value === 1 && unit === "calls" ? "call" : unit}`.trim();
  if (baseline === undefined || Number.isNaN(ours)) return amount(ours);
  if (Number.isNaN(baseline)) return `${amount(ours)}; the baseline was not measured`;
  const both = `${figure(ours)} against ${amount(baseline)}`;
  if (baseline <= 0 || ours <= 0) return both;
  return `${both}, ${ours <= baseline ? `${figure(baseline / ours)}× less` : `${figure(ours / baseline)}× as much`}`;
}

const misses = ({ ours, baseline }: Row, aim?: Target) => aim !== undefined && !aim.isMet(ours, baseline ?? NaN);

function aims(row: Row): string {
  const missed = Number.isNaN(row.ours + (row.baseline ?? 0)) ? ": not measured" : ": NOT MET";
  const verdict = (label: string, aim?: Target) => (aim ? `${label}${aim.text}${misses(row, aim) ? missed : ""}` : []);
  return [verdict("", row.target), verdict("goal ", row.goal)].flat().join("; ");
}

/** A minor row is recorded too when it misses its target or goal. */
export const isRecorded = (row: Row) => !row.minor || misses(row, row.target) || misses(row, row.goal);

/** A table in Markdown. It is `padded` for a terminal. */
export function markdown(rows: Row[], { padded }: { padded: boolean }): string {
  const headings = ["Row", "Ours, against the baseline", "Target"];
  const body = rows.map((row) => [row.name, amounts(row), aims(row)]);
  const widths = headings.map((_, at) => (padded ? Math.max(...[headings, ...body].map((row) => row[at].length)) : 0));
  const line = (cells: string[]) => `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |`;
  const rule = `|${widths.map((width) => "-".repeat(Math.max(3, width + 2))).join("|")}|`;
  return [line(headings), rule, ...body.map(line)].join("\n");
}
