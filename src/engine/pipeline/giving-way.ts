/** Real input and a change of focus would mix with the person's own typing, so they wait for a pause in it. */
import { DeskError } from "../../../streams/errors.js";
import { sleep } from "../../../streams/wait.js";
import type { Stage } from "./stage.js";

const PATIENCE_MS = 3000;

/** How much longer the person must keep still. Keys that a client holds must not wait, and an isolated desktop has no person. */
export async function pauseLeftMs({ desktop, session, signal }: Stage): Promise<number> {
  const pauseMs = session.settings().give_way_ms;
  if (pauseMs === 0 || desktop.name !== undefined || desktop.hands.keepsAny) return 0;
  const idleMs = await desktop.backend.presence.idleMs(signal);
  return idleMs === null ? 0 : Math.max(0, pauseMs - idleMs);
}

/** Waits for a pause, or refuses. Once part of the action is sent, it is too late for that. */
export async function giveWay(stage: Stage): Promise<void> {
  if (stage.delivered !== "no") return;
  const { clock } = stage.core;
  const deadline = clock.now() + PATIENCE_MS + stage.session.settings().give_way_ms;
  for (let left = await pauseLeftMs(stage); left > 0; left = await pauseLeftMs(stage)) {
    if (clock.now() + left > deadline) {
      const message = `The person is typing or moving the mouse, and made no pause within ${PATIENCE_MS / 1000} s. Try again later, or use route "pattern" or "background".`;
      throw new DeskError("busy", message, { delivered: "no" });
    }
    stage.progress("waiting for the person to pause");
    await sleep(left, clock, stage.signal);
  }
}
