import { runsElevated } from "../../adapters/session/windows.js";
import type { Home } from "../base/home.js";
import { elect } from "../protocol/election.js";
import type { Daemon, DaemonOptions } from "./daemon.js";

/** Makes this process the daemon, unless one runs already. Only the winner pays for loading the daemon's code. */
export async function runDaemon(home: Home, options: DaemonOptions): Promise<Daemon | undefined> {
  // Never released: a successor must wait until this process is gone.
  if (!(await elect(home))) return undefined;
  const elevated = await runsElevated();
  const { startDaemon } = await import("./daemon.js");
  return startDaemon(home, { ...options, elevated });
}
