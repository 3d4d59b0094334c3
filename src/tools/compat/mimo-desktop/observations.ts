/** An observation ties one action to a window as the agent saw it. */

import { randomUUID } from "node:crypto";
import { DeskError } from "../../../../streams/errors.js";
import { sameRect } from "../../../../streams/geometry.js";
import type { WindowInfo } from "../../../../streams/ports.js";
import { Recent } from "../../../../streams/recent.js";
import type { Call } from "../../../engine/call/call.js";
import type { Session } from "../../../engine/call/session.js";
import { windowLabel } from "../../../engine/render/lines.js";
import { hwndOf } from "../../mimo/picture.js";
import type { Row } from "./rows.js";

export const LIFE_MS = 60_000;
const KEPT = 8;
const REMEMBERED_CLIENTS = 128;
const REMEMBERED_REFUSALS = 64;

export interface Observation {
  window: WindowInfo;
  at: number;
  /** What `desktop_inspect` listed. */
  rows?: Row[];
}

export class Observations {
  private readonly open = new Recent<string, Observation>(KEPT);
  /** Windows that the desktop would not activate. Asking again only makes them flash. */
  readonly refused = new Recent<string, true>(REMEMBERED_REFUSALS);

  /** `retain` keeps those of other windows. */
  add(observation: Observation, retain: boolean): string {
    for (const [id, { window }] of this.open) if (!retain || window.id === observation.window.id) this.open.delete(id);
    const id = randomUUID();
    this.open.set(id, observation);
    return id;
  }

  take(id: string, now: number): Observation {
    const observation = this.open.get(id);
    this.open.delete(id);
    if (observation && now - observation.at <= LIFE_MS) return observation;
    throw new DeskError("stale", "That observation has expired, or has been used. Call desktop_observe again.");
  }

  clear(): void {
    this.open.clear();
  }
}

/** By the client's process, since over HTTP a session may last for one request only. */
const byClient = new Recent<number | undefined, Observations>(REMEMBERED_CLIENTS);

export function observationsOf({ pid }: Session): Observations {
  const own = byClient.get(pid) ?? new Observations();
  byClient.set(pid, own);
  return own;
}

export function take({ session, core }: Call, id: string): Observation {
  return observationsOf(session).take(id, core.clock.now());
}

/** Refuses if, by the latest window list, the window is no longer as it was seen. */
export function requireUnchanged({ desktop }: Call, seen: WindowInfo): void {
  const now = desktop.watcher.window(seen.id);
  if (now && !now.minimized && now.pid === seen.pid && now.exe === seen.exe && sameRect(now.client, seen.client))
    return;
  const message = `${windowLabel(seen)} has moved, been resized, minimized or closed. Call desktop_observe again.`;
  throw new DeskError("stale", message);
}

export function notInFront(window: WindowInfo): DeskError {
  const message = `${windowLabel(window)} is not in front.`;
  return new DeskError("waiting_for_focus", message, { data: { hwnd: hwndOf(window) } });
}
