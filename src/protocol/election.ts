/** Of all processes that want to be the daemon of one desktop, the one that gets its lock is. */

import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "../../adapters/session/lock.js";
import { DeskError } from "../../streams/errors.js";
import type { Home } from "../base/home.js";
import { makePrivateDir, SHARED_TMP_DIR } from "../base/home.js";
import { knock } from "./knock.js";

/** How long the holder of the lock may take to open its door, or to finish exiting. */
const ELECTION_MS = 25_000;
const RETRY_MS = 50;

/** Takes the lock and gives its release. Undefined if a daemon holds it and answers. */
export async function elect(home: Home): Promise<(() => void) | undefined> {
  if (dirname(home.runDir) === SHARED_TMP_DIR) makePrivateDir(SHARED_TMP_DIR);
  makePrivateDir(home.runDir);
  const file = join(home.runDir, "daemon.lock");
  for (const deadline = performance.now() + ELECTION_MS; performance.now() < deadline; await sleep(RETRY_MS)) {
    const release = tryLock(file);
    if (release) return release;
    const rival = await knock(home, { request: "ping" });
    rival?.socket.destroy();
    if (rival) return undefined;
  }
  const cure = "On a busy machine it may still be starting: try again, and end it if this stays.";
  throw new DeskError("busy", `Another daemon holds ${file} but does not answer. ${cure}`);
}
