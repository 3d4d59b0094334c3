/** The requests that are the person's alone. */

import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { DeskError } from "../../streams/errors.js";
import { type Home, isAlive } from "../base/home.js";
import { markPaused } from "../base/state/pause-mark.js";
import { elect } from "../protocol/election.js";
import { hear } from "../protocol/handshake.js";
import { ask, knock } from "../protocol/knock.js";

const STOP_MS = 20_000;
/** A process closes its sockets a moment before it is gone, and stays listed until its parent has noticed. */
const REAP_MS = 2000;
const REAP_POLL_MS = 10;

/** Resolves when the daemon and its helpers are gone: true if one was running. */
export async function stopDaemon(home: Home): Promise<boolean> {
  const link = await knock(home, { request: "stop" });
  if (!link) return false;
  const { socket, welcome } = link;
  const end = await hear(socket, STOP_MS);
  socket.destroy();
  if (end === "silent") throw new DeskError("timeout", `The daemon has not stopped. End process ${welcome.pid}.`);
  for (let waited = 0; waited < REAP_MS && isAlive(welcome.pid); waited += REAP_POLL_MS) await sleep(REAP_POLL_MS);
  return true;
}

/** With no daemon running it marks the state itself, under the lock, so that one that is starting can't miss it. */
export async function setPaused(home: Home, paused: boolean): Promise<void> {
  const release = await elect(home);
  if (release) {
    try {
      mkdirSync(home.stateDir, { recursive: true, mode: 0o700 });
      return markPaused(home.stateDir, paused);
    } finally {
      release();
    }
  }
  const welcome = await ask(home, paused ? "pause" : "resume");
  if (!welcome) throw new DeskError("interrupted", "The daemon ended just now. Run the command again.");
}
