/** Turning what a call saw or did into a turn of the archive. */

import { lossless } from "../../../adapters/image/frames.js";
import { toDeskError } from "../../../streams/errors.js";
import { centre, contains, sameRect } from "../../../streams/geometry.js";
import { type Event, type Rect, windowOf } from "../../../streams/model.js";
import type { Bitmap, WindowInfo } from "../../../streams/ports.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";
import { writerOf } from "../archive/binding.js";
import type { ArchivedTurn } from "../archive/layout.js";
import { editablesIn, safeDiff, safeName } from "../archive/redact.js";
import type { Call, DesktopCall, LookingCall } from "../call/call.js";
import { listed } from "../windows/naming.js";
import { captureScreen } from "../windows/picture.js";
import type { Job, TurnFields } from "./job.js";

export interface Snapshot {
  record: ArchivedTurn;
  bitmap: Bitmap;
  timings: { capture: number; window_context: number; archive: number };
}

export interface ArchivedLook {
  record: object;
  bitmap: Bitmap;
  timings: object;
}

/** A shot or an action stands though its turn could not be written. */
export type Archived = Snapshot | { problem: string };

/** Gives the milliseconds since it was last asked. */
export function stopwatch(): () => number {
  let last = performance.now();
  return () => {
    const before = last;
    last = performance.now();
    return Math.round((last - before) * 10) / 10;
  };
}

export async function primaryMonitor({ desktop, signal }: DesktopCall): Promise<Rect> {
  const monitors = await desktop.backend.windows.monitors(signal);
  return (monitors.find(({ primary }) => primary) ?? monitors[0])?.rect as Rect;
}

/** VISTA's shape of a window, measured from the primary monitor's corner. */
export function vistaWindow({ desktop }: DesktopCall, window: WindowInfo, primary: Rect): Record<string, unknown> {
  const { id, pid, title, rect, minimized } = window;
  return {
    hwnd: Number(id),
    pid,
    title: title.toWellFormed(),
    bounds: { ...rect, x: rect.x - primary.x, y: rect.y - primary.y },
    minimized,
    active: id === desktop.watcher.list.active,
    coordinate_space: "physical screen pixels; secondary-monitor bounds may be negative",
  };
}

export function activeWindow(call: LookingCall): WindowInfo | undefined {
  return listed(call).find(({ id }) => id === call.desktop.watcher.list.active);
}

/** The primary monitor as a turn, or only as a picture while nothing may be written. */
export async function observation(call: LookingCall, action: string): Promise<ArchivedLook> {
  const not_archived = call.session.memory.barred();
  if (!not_archived) return snapshot(call, { action });
  const { x, y, width, height } = await primaryMonitor(call);
  const bitmap = await captureScreen(call, [x, y, width, height]);
  return { record: { turn: null, action, width, height, not_archived }, bitmap, timings: {} };
}

/** Archives `picture`, or what the screen shows in an area: by default the primary monitor. */
async function snapshot(call: LookingCall, fields: TurnFields, picture?: Bitmap | Rect): Promise<Snapshot> {
  const writer = writerOf(call.session.memory);
  const lap = stopwatch();
  const primary = await primaryMonitor(call);
  const source = picture ?? primary;
  const bitmap =
    "data" in source ? source : await captureScreen(call, [source.x, source.y, source.width, source.height]);
  const capture = lap();
  const active = activeWindow(call);
  const context = {
    active_window: active ? vistaWindow(call, active, primary) : null,
    desktop: call.desktop.name,
    ...(!sameRect(bitmap.rect, primary) && { region: bitmap.rect }),
  };
  const window_context = lap();
  const record = await writer.addTurn(await lossless(bitmap), { ...fields, ...context });
  return { record, bitmap, timings: { capture, window_context, archive: lap() } };
}

async function tolerantly({ core, session }: Call, work: () => Promise<Snapshot>): Promise<Archived> {
  const problem = session.memory.barred();
  if (problem) return { problem };
  const meter = core.counters.meter("archived_turns");
  meter.produced++;
  try {
    const done = await work();
    meter.delivered++;
    return done;
  } catch (thrown) {
    const { code, message, cause } = toDeskError(thrown);
    meter.drop(code);
    core.log.warn("A turn was not archived", { code, cause });
    return { problem: message };
  }
}

export function recordShot(call: Call, bitmap: Bitmap): Promise<Archived> {
  return tolerantly(call, () => snapshot(call, { action: "shot" }, bitmap));
}

/** At the end of a job, before the next one can change the screen. Also for a job that was cancelled half way. */
export function recordJob(job: Job, tool: string, events: Event[], status?: string): Promise<Archived> {
  const call = { ...job, signal: NEVER_ABORTED };
  const { backend } = call.desktop;
  const { desktops } = call.core;
  return tolerantly(call, async () => {
    const touched = new Set([job.window?.id, ...events.map((event) => windowOf(event)?.id)]);
    const mirrors = desktops.all
      .flatMap(({ watcher }) => watcher.mirrors.all)
      .filter(({ window }) => touched.has(window.id));
    const editables = editablesIn(mirrors.map(({ view }) => view));
    const diff = safeDiff(events, editables);
    const steps = job.deeds.map(({ verb, app, ref, role }) => {
      const element = job.elements.find((each) => each.ref === ref);
      return { verb, app, ref, role, name: (element && safeName(element, editables)) || undefined };
    });
    const fields = {
      ...(job.archivedAs ?? { action: tool, steps }),
      ...(status && { status }),
      diff,
      pixels: job.pixels,
    };
    // VISTA's tools promise the primary monitor. Else the frame is of the one where the action took place.
    const { window } = job;
    const monitors = window && !job.archivedAs ? await backend.windows.monitors(call.signal) : [];
    return snapshot(call, fields, monitors.find(({ rect }) => window && contains(rect, centre(window.rect)))?.rect);
  });
}
