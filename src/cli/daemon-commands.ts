import { DeskError } from "../../streams/errors.js";
import { type Home, locate } from "../base/home.js";
import { print } from "../base/output.js";
import { setPaused, stopDaemon } from "../client/control.js";

/** To stop or pause some other daemon than the one meant, and report success, would be worse than to fail. */
export function certainHome(): Home {
  const home = locate();
  if (home.doubt) throw new DeskError("ambiguous", home.doubt);
  return home;
}

export async function daemon({ verbose }: { verbose?: boolean }): Promise<void> {
  const { runInForeground } = await import("../server/foreground.js");
  await (await runInForeground(verbose, "Run `deskwatch stop` first.")).closed;
}

export async function stop(): Promise<void> {
  await print((await stopDaemon(certainHome())) ? "Stopped." : "The daemon is not running.");
}

export async function pause(): Promise<void> {
  await setPaused(certainHome(), true);
  await print("Paused. Agents can look but not act until you run `deskwatch resume`.");
}

export async function resume(): Promise<void> {
  await setPaused(certainHome(), false);
  await print("Resumed.");
}
