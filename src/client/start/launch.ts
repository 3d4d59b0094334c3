import { spawn } from "node:child_process";
import { writeSync } from "node:fs";
import { join, parse } from "node:path";
import { withoutHost } from "../../../adapters/session/environment.js";
import { DeskError } from "../../../streams/errors.js";
import type { Place } from "../../base/home.js";
import { PACKAGE_DIR } from "../../base/package.js";
import { OWN_TOKEN } from "../../protocol/handshake.js";

const STARTER = "DESKWATCH_STARTER";
/** Far more than a start needs, even where a virus scanner reads each of its files first. */
const REPORT_MS = 120_000;
/** The launcher keeps that time, and ends what it has started. This much later it is itself given up on. */
const LAUNCHER_MS = 15_000;

/** The launcher's one message. `failure` is empty for success. */
export interface Report {
  failure: string;
  /** The program said nothing in time, and was ended. */
  late: boolean;
}

/** Starts a Node program of ours so that it outlives this process and its host. Resolves when it has reported. */
export async function launch(place: Place, command: string[], ms: number = REPORT_MS): Promise<void> {
  const launcher = spawn(process.execPath, [join(PACKAGE_DIR, "dist/src/daemon/launcher.js"), `${ms}`, ...command], {
    env: { ...withoutHost(place.env), [STARTER]: OWN_TOKEN },
    // A folder that nobody will want to delete or unmount.
    cwd: parse(process.execPath).root,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    windowsHide: true,
    timeout: ms + LAUNCHER_MS,
    killSignal: "SIGKILL",
  });
  let report: Report | undefined;
  // Its report ends the wait, and not its exit, in which Node can hang.
  await new Promise<void>((resolve, reject) => {
    launcher.on("error", reject).on("disconnect", resolve);
    launcher.on("message", (message: Report) => {
      report = message;
      launcher.kill("SIGKILL");
    });
  });
  if (report?.late || (!report && launcher.killed)) {
    const message = `The daemon has not started in ${ms / 1000} s, and was ended. Run \`deskwatch daemon\` to see why.`;
    throw new DeskError("timeout", message);
  }
  if (report?.failure) throw new DeskError("interrupted", report.failure);
}

/** In a program that `launch` has started, the token of the process that called it. It goes no further. */
export function takeStarter(): string | undefined {
  const token = process.env[STARTER];
  delete process.env[STARTER];
  return token;
}

/** Such a program's report: why it failed, or "" for success. */
export function tellLauncher(failure: string): void {
  try {
    writeSync(1, `${JSON.stringify(failure)}\n`);
  } catch {
    // The launcher has gone with its host.
  }
}
