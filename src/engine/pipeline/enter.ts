import type { Desktop } from "../desktops/desktops.js";
import type { Stage } from "./stage.js";

/** Takes a job to a desktop, and lists its windows afresh. What the job did on the last one is kept for its report. */
export async function enter(stage: Stage, desk: Desktop): Promise<void> {
  if (desk.watcher !== stage.desktop.watcher) {
    stage.elsewhere = [...(stage.elsewhere ?? []), ...(stage.effect?.events(stage.window?.id) ?? [])];
    stage.effect?.stop();
    stage.effect = undefined;
    stage.window = undefined;
    await stage.desktop.hands.releaseAll();
    stage.desktop = desk;
    await desk.hands.releaseAll();
  }
  await desk.watcher.relist(stage.signal);
}
