/**
 * `npm test`: sets up what the chosen tests need, runs them, and ends with the counts.
 * `--no-skips` makes a skipped project or test a failure. All other arguments are vitest's.
 */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CANNOT_HERE } from "../test/support/wine/layout.mjs";
import { installModules } from "./modules.mjs";
import { DEMO, installPackages, TESTS, WINE } from "./packages.mjs";
import { fail, ROOT, run } from "./run.mjs";

const VITEST = [process.execPath, join(ROOT, "node_modules", "vitest", "vitest.mjs")];
const WINE_SETUP = [process.execPath, join(ROOT, "test", "support", "wine", "setup.mjs")];
const REPORT = join(ROOT, ".cache", "test-report.json");
/** About three times what all suites take, on top of a longer soak. */
const RUN_MINUTES = 60 + 2 * Number(process.env.SOAK_MINUTES ?? 0);

const noSkips = process.argv.includes("--no-skips");
const args = process.argv.slice(2).filter((arg) => arg !== "--no-skips");
const modules = installModules();
/** The projects that this machine can't run, each with the reason. */
const skipped = new Map();

/** Runs vitest, and reads the JSON that `command` has it write to REPORT. */
async function vitest(command, stdio = "inherit") {
  await modules;
  rmSync(REPORT, { force: true });
  const env = { ...process.env, SKIP_PROJECTS: [...skipped.keys()].join() };
  const code = await run([...VITEST, ...command], { env, stdio, minutes: RUN_MINUTES });
  if (!existsSync(REPORT)) fail("vitest ended without a report.");
  return { code, report: JSON.parse(readFileSync(REPORT, "utf8")) };
}

async function chosenProjects() {
  if (args.length === 0) return ["linux", "mcp", "windows", "soak"];
  const { report } = await vitest(["list", ...args, "--filesOnly", `--json=${REPORT}`], ["ignore", "ignore", 2]);
  return report.map((file) => file.projectName.replace("-alone", ""));
}

async function need(project, packages) {
  const problem = await installPackages(packages);
  if (problem) skipped.set(project, problem);
  return !problem;
}

/** The rig's downloads go on beside the other packages and suites. The Windows suites come last, and wait for it. */
async function beginWine(project) {
  if ((await run([...WINE_SETUP, "--check"], { minutes: 1 })) === CANNOT_HERE) {
    skipped.set(project, "The Wine rig can't be set up here: `node test/support/wine/setup.mjs` says why.");
  } else if (await need(project, [...WINE, ...DEMO])) void run(WINE_SETUP, { minutes: RUN_MINUTES });
}

async function needMcpTools() {
  if (Number.parseInt(process.versions.node, 10) >= 22 || !spawnSync("micromamba").error) await need("mcp", DEMO);
  else skipped.set("mcp", "MCP's conformance suite needs Node 22, or micromamba to fetch it.");
}

function count({ testResults: files }) {
  const tests = files.flatMap((file) => file.assertionResults);
  const having = (status) => tests.filter((test) => test.status === status).length;
  // A file that fails to load, or in a hook, has no failed test to show for it.
  const broken = files.filter(
    (file) => file.status === "failed" && file.assertionResults.every((test) => test.status !== "failed"),
  );
  const passed = having("passed");
  return { passed, failed: having("failed") + broken.length, notRun: tests.length - passed - having("failed") };
}

if (process.platform !== "win32") {
  const projects = await chosenProjects();
  if (projects.includes("windows")) await beginWine("windows");
  if (projects.includes("soak") && process.env.SOAK_WINE) await beginWine("soak");
  if (process.platform === "linux" && projects.includes("linux")) await need("linux", TESTS);
  if (process.platform === "linux" && projects.includes("soak")) await need("soak", TESTS);
  if (process.platform === "linux" && projects.includes("mcp")) await needMcpTools();
}

const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${REPORT}`];
const { code, report } = await vitest(["run", ...args, ...reporters]);
const { passed, failed, notRun } = count(report);
const refused = noSkips && (skipped.size > 0 || notRun > 0);
for (const [project, reason] of skipped) console.log(`Skipped the ${project} suites. ${reason}`);
if (refused) console.log("This run fails, because something was skipped.");
if (code !== 0 && failed === 0) console.log("This run fails for an error outside any test: see above.");
console.log(`${passed} passed, ${failed} failed${notRun > 0 ? `, ${notRun} skipped` : ""}`);
process.exitCode = code !== 0 || refused ? 1 : 0;
