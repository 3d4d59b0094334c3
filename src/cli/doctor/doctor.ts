/** `deskwatch doctor`. It asks the daemon that hosts use, so it finds what they would run into. */
import { TestWindow } from "../../../adapters/test-window/index.js";
import { DeskError, messageOf } from "../../../streams/errors.js";
import { safeJson } from "../../../streams/text.js";
import { type Home, locate } from "../../base/home.js";
import { print } from "../../base/output.js";
import { DaemonClient, succeeded } from "../../client/client.js";
import { certainHome } from "../daemon-commands.js";
import { PROGRAM_JOBS, type ProgramJob, runJob } from "./programs.js";
import { type Check, check, checkLines, type Finding, ok, SYSTEM, tally, writeReport } from "./report.js";
import { SELF_TEST } from "./self-test.js";
import { checkConfig, checkDaemon, checkDesktop, checkMimo, checkToolkits, type Status } from "./setup.js";
import { Subject } from "./subject.js";
import { ACCESSIBILITY, TRIALS, type Trial } from "./trials.js";

const REPORT_IT =
  "If it fails again while you leave the desktop alone, report it with the file that --self-test writes.";

function skipped(trials: { name: string }[], detail: string): Check[] {
  return trials.map(({ name }) => ({ name, status: "skip", detail }));
}

/** Why the person doesn't want actions, if so. */
function restraint({ activity, capabilities }: Status): string | undefined {
  if (activity.state === "paused") return "actions are paused; `deskwatch resume` allows them";
  if (!capabilities.actions) return "allow_input is false";
  return capabilities.foreground ? undefined : "allow_foreground is false";
}

function attempt({ name, cure = REPORT_IT, run }: Trial, subject: Subject): Promise<Check> {
  return check(name, () =>
    run(subject).then(ok, (error): Finding => {
      return { status: "fail", detail: messageOf(error), cure: error instanceof DeskError ? undefined : cure };
    }),
  );
}

async function* onWindow(client: DaemonClient, status: Status, home: Home, trials: Trial[]): AsyncGenerator<Check> {
  const opening = TestWindow.open(home.env);
  const opened = await check("test window", () => opening.then(() => ok("opened")));
  if (opened.status === "fail") return yield* [opened, ...skipped([ACCESSIBILITY, ...trials], "needs the test window")];
  const subject = new Subject(client, await opening);
  try {
    const read = await attempt(ACCESSIBILITY, subject);
    yield read;
    if (read.status === "fail") return yield* skipped(trials, "needs accessibility");
    const forbidden = restraint(status);
    for (const trial of trials) {
      const lacking = trial.needs?.find((ability) => status.compositor?.lacks[ability]);
      if (lacking) yield* skipped([trial], `${status.compositor?.name} allows no ${lacking}`);
      else if (trial.acts && forbidden) yield* skipped([trial], forbidden);
      else yield await attempt(trial, subject);
    }
  } finally {
    await subject.window.close();
  }
}

async function meetDaemon(): Promise<{ client: DaemonClient; status: Status }> {
  const client = await DaemonClient.connect({ tools: "core", structured: true }, certainHome());
  return { client, status: succeeded(await client.call("status")).data as unknown as Status };
}

async function* examine(trials: Trial[], jobs: ProgramJob[]): AsyncGenerator<Check> {
  const home = locate();
  const onDesktop = [ACCESSIBILITY, ...trials, ...jobs];
  const config = await check("config", () => checkConfig(home));
  yield config;
  if (config.status === "fail") {
    const rest = ["mimo", "daemon", "desktop"].map((name) => ({ name }));
    return yield* skipped([...rest, ...onDesktop], "needs a valid config");
  }
  yield await check("mimo", () => checkMimo(home));

  const meeting = meetDaemon();
  const daemon = await check("daemon", async () => checkDaemon((await meeting).status, home));
  yield daemon;
  if (daemon.status === "fail") return yield* skipped([{ name: "desktop" }, ...onDesktop], "needs the daemon");
  const { client, status } = await meeting;

  const desktop = await check("desktop", () => checkDesktop(status, home));
  yield desktop;
  if (desktop.status === "fail") return yield* skipped(onDesktop, "needs a desktop");
  if (process.platform === "linux") yield await check("toolkits", () => checkToolkits(home));
  yield* onWindow(client, status, home, trials);
  const forbidden = restraint(status);
  if (forbidden) return yield* skipped(jobs, forbidden);
  for (const job of jobs) yield await check(job.name, () => runJob(job, client));
}

async function install(): Promise<void> {
  const { installExtension } = await import("../../../adapters/wayland/gnome/install.js");
  const folder = await installExtension(locate().env);
  await print(`installed the extension in ${folder}. Log out and in again, since GNOME loads new ones only then`);
}

export async function doctor(flags: { json?: boolean; selfTest?: boolean; installExtension?: boolean }): Promise<void> {
  const { json, selfTest, installExtension } = flags;
  if (installExtension) return install();
  const checks: Check[] = [];
  if (!json) await print(`deskwatch ${SYSTEM.version} on ${SYSTEM.system}, Node ${SYSTEM.node}`);
  const jobs = selfTest && process.platform === "win32" ? PROGRAM_JOBS : [];
  for await (const found of examine(selfTest ? [...TRIALS, ...SELF_TEST] : TRIALS, jobs)) {
    checks.push(found);
    if (!json) await print(checkLines(found));
  }
  const healthy = checks.every(({ status }) => status !== "fail");
  const report = selfTest ? writeReport(checks, locate().stateDir) : undefined;
  if (report && !json) await print(`For a bug report, attach this file, which has no text of your windows: ${report}`);
  await print(json ? safeJson({ ok: healthy, ...SYSTEM, checks, report }, 2) : tally(checks));
  if (!healthy) process.exitCode = 1;
}
