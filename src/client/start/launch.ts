import { spawn } from "node:child_process";
import { join, parse } from "node:path";
import { withoutHost } from "../../../adapters/session/environment.js";
import { DeskError } from "../../../streams/errors.js";
import type { Home } from "../../base/home.js";
import { PACKAGE_DIR } from "../../base/package.js";
import { OWN_TOKEN } from "../../protocol/handshake.js";
import { STARTER } from "../../protocol/starter.js";

/** Far more than a start needs, even where a virus scanner reads each of its files first. */
const REPORT_MS = 120_000;
/** The launcher keeps that time, and ends what it has started. This much later it is itself given up on. */
const LAUNCHER_MS = 15_000;

/** The launcher's one message. `failure` is empty for success. */
export interface LaunchReport {
  failure: string;
  /** The program said nothing in time, and was ended. */
  late: boolean;
}

/** Starts a Node program of ours so that it outlives this process and its host. Resolves when it has reported. */
export async function launch(home: Home, command: string[], ms: number = REPORT_MS): Promise<void> {
  const script = join(PACKAGE_DIR, "dist/src/client/start/launcher.js");
  const launcher = spawn(process.execPath, [script, `${ms}`, ...command], {
    env: { ...withoutHost(home.env), [STARTER]: OWN_TOKEN },
    // A folder that nobody will want to delete or unmount.
    cwd: parse(process.execPath).root,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    windowsHide: true,
    timeout: ms + LAUNCHER_MS,
    killSignal: "SIGKILL",
  });
  let report: LaunchReport | undefined;
  // Its report ends the wait, and not its exit, in which Node can hang.
  await new Promise<void>((resolve, reject) => {
    launcher.on("error", reject).on("disconnect", resolve);
    launcher.on("message", (message: LaunchReport) => {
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
