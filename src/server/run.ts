import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "../../adapters/session/lock.js";
import { runsElevated } from "../../adapters/session/windows.js";
import { DeskError } from "../../streams/errors.js";
import { makePrivateDir, type Place, SHARED_TMP_DIR } from "../base/home.js";
import { knock } from "../client/dial.js";
import type { Daemon, DaemonOptions } from "./daemon.js";

/** How long the holder of the lock may take to open its door, or to finish exiting. */
const ELECTION_MS = 25_000;
const RETRY_MS = 50;

/** Takes the lock and gives its release. Undefined if a daemon holds it and answers. */
export async function elect(place: Place): Promise<(() => void) | undefined> {
  if (dirname(place.runDir) === SHARED_TMP_DIR) makePrivateDir(SHARED_TMP_DIR);
  makePrivateDir(place.runDir);
  const file = join(place.runDir, "daemon.lock");
  for (const deadline = performance.now() + ELECTION_MS; performance.now() < deadline; await sleep(RETRY_MS)) {
    const release = tryLock(file);
    if (release) return release;
    const rival = await knock(place, { request: "ping" });
    rival?.socket.destroy();
    if (rival) return undefined;
  }
  const cure = "On a busy machine it may still be starting: try again, and end it if this stays.";
  throw new DeskError("busy", `Another daemon holds ${file} but does not answer. ${cure}`);
}

/** Makes this process the daemon, unless one runs already. Only the winner pays for loading the daemon's code. */
export async function runDaemon(place: Place, options: DaemonOptions): Promise<Daemon | undefined> {
  // Never released: a successor must wait until this process is gone.
  if (!(await elect(place))) return undefined;
  const elevated = await runsElevated();
  const { startDaemon } = await import("./daemon.js");
  return startDaemon(place, { ...options, elevated });
}
