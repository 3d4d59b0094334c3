import { DeskError } from "../../streams/errors.js";
import { locate, type Place } from "../base/home.js";
import { print } from "../base/output.js";
import { setPaused, stopDaemon } from "../client/control.js";

/** To stop or pause some other daemon than the one meant, and report success, would be worse than to fail. */
export function certainPlace(): Place {
  const place = locate();
  if (place.doubt) throw new DeskError("ambiguous", place.doubt);
  return place;
}

export async function daemon({ verbose }: { verbose?: boolean }): Promise<void> {
  const { runInForeground } = await import("../server/foreground.js");
  await (await runInForeground(verbose, "Run `deskwatch stop` first.")).closed;
}

export async function stop(): Promise<void> {
  await print((await stopDaemon(certainPlace())) ? "Stopped." : "The daemon is not running.");
}

export async function pause(): Promise<void> {
  await setPaused(certainPlace(), true);
  await print("Paused. Agents can look but not act until you run `deskwatch resume`.");
}

export async function resume(): Promise<void> {
  await setPaused(certainPlace(), false);
  await print("Resumed.");
}
