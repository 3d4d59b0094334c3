import type { Desk } from "../desktops/desktops.js";
import { on } from "../windows/routing.js";
import type { Stage } from "./stage.js";

/** Takes a job to a desktop, and lists its windows afresh. What the job did on the last one is kept for its report. */
export async function enter(stage: Stage, desk: Desk): Promise<void> {
  if (desk.watcher !== stage.core.watcher) {
    stage.elsewhere = [...(stage.elsewhere ?? []), ...(stage.effect?.events(stage.window?.id) ?? [])];
    stage.effect?.stop();
    stage.effect = undefined;
    stage.window = undefined;
    await stage.core.hands.releaseAll();
    stage.core = on(stage, desk).core;
    await desk.hands.releaseAll();
  }
  await desk.watcher.relist(stage.signal);
}
