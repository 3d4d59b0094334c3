/**
 * Runs the groups of rows in turn: each file in test/bench is one, and exports a `Group` as its default. One that only
 * waits also exports `alongside`, and the next starts at once.
 */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { Command } from "commander";
import { type Group, isRecorded, markdown, type Row } from "./rows.js";

const DOC = new URL("../../../docs/benchmark.md", import.meta.url);
const FIGURES = /(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)/s;
const GROUPS = readdirSync(new URL("..", import.meta.url)).flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? []);

function parse(args: string[]) {
  const command = new Command("npm run bench --")
    .option("--only <rows>", `groups of rows, apart by commas: ${GROUPS.join(", ")}`)
    .option("--quick", "fewer and shorter samples, for a rough look")
    .option("--write", "put the figures of a full run into docs/benchmark.md")
    .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
    .parse(args, { from: "user" });
  const { only, quick = false, write = false } = command.opts();
  const groups: string[] = only?.split(",") ?? GROUPS;
  const unknown = groups.find((name) => !GROUPS.includes(name));
  if (unknown !== undefined) command.error(`There are no rows "${unknown}". There are: ${GROUPS.join(", ")}.`);
  if (write && (only || quick)) command.error("--write records a full run: leave out --only and --quick.");
  return { groups, quick, write };
}

function machine(): string {
  const system = /^PRETTY_NAME="(.*)"/m.exec(readFileSync("/etc/os-release", "utf8"))?.[1] ?? "Linux";
  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  const load = `load average ${loadavg()[0]?.toFixed(1)} at the start`;
  return `${cpus().length} cores of ${cpus()[0]?.model}, ${memory}, ${system}, Node ${process.versions.node}; ${load}`;
}

/** Gives the exit code. A missed target is a finding; only a group that could not be measured is a failure. */
export async function main(args: string[]): Promise<number> {
  const { groups, quick, write } = parse(args);
  const heading = `Measured on ${new Date().toISOString().slice(0, 10)}: ${machine()}.`;
  const failed: string[] = [];
  const measure = async (name: string, group: Group): Promise<Row[]> => {
    const started = performance.now();
    try {
      const rows = await group({ quick });
      console.error(`Measured ${name} in ${Math.round((performance.now() - started) / 1000)} s`);
      return rows;
    } catch (error) {
      failed.push(name);
      console.error(`Could not measure ${name}:`, error);
      return [];
    }
  };
  const runs: Promise<Row[]>[] = [];
  for (const name of groups) {
    const { default: group, alongside } = await import(/* @vite-ignore */ `../${name}.ts`);
    runs.push(measure(name, group));
    if (!alongside) await runs.at(-1);
  }
  const rows = (await Promise.all(runs)).flat();
  const figures = `${heading}\n\n${markdown(rows.filter(isRecorded), { padded: false })}\n`;
  console.log(`\n${heading}\n\n${markdown(rows, { padded: true })}\n`);
  if (failed.length > 0)
    console.log(`Could not be measured: ${failed.join(", ")}.${write ? " Nothing was written." : ""}`);
  else if (write)
    writeFileSync(
      DOC,
      readFileSync(DOC, "utf8").replace(FIGURES, () => figures),
    );
  return failed.length > 0 ? 1 : 0;
}
