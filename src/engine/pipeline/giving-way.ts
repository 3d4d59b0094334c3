/** Real input and a change of focus would mix with the person's own typing, so they wait for a pause in it. */

import { DeskError } from "../../../streams/errors.js";
import { sleep } from "../../../streams/wait.js";
import type { LookingCall } from "../call/call.js";
import type { Delivery } from "./delivery.js";

const PATIENCE_MS = 3000;

/** How much longer the person must keep still. Keys that a client holds must not wait, and an isolated desktop has no person. */
export async function pauseLeftMs({ desktop, session, signal }: LookingCall): Promise<number> {
  const pauseMs = session.settings().give_way_ms;
  if (pauseMs === 0 || desktop.name !== undefined || desktop.hands.keepsAny) return 0;
  const idleMs = await desktop.backend.presence.idleMs(signal);
  return idleMs === null ? 0 : Math.max(0, pauseMs - idleMs);
}

/** Waits for a pause, or refuses. Once part of the action is sent, it is too late for that. */
export async function giveWay(delivery: Delivery): Promise<void> {
  if (delivery.action.delivered !== "no") return;
  const { clock } = delivery.core;
  const deadline = clock.now() + PATIENCE_MS + delivery.session.settings().give_way_ms;
  for (let left = await pauseLeftMs(delivery); left > 0; left = await pauseLeftMs(delivery)) {
    if (clock.now() + left > deadline) {
      const message = `The person is typing or moving the mouse, and made no pause within ${PATIENCE_MS / 1000} s. Try again later, or use route "pattern" or "background".`;
      throw new DeskError("busy", message, { delivered: "no" });
    }
    delivery.progress("waiting for the person to pause");
    await sleep(left, clock, delivery.signal);
  }
}
