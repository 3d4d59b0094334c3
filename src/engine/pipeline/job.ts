/** A turn at the desktop: the queue, what is let go afterwards, and the report of all that was performed in it. */
import type { Isolation } from "../../../adapters/isolated.js";
import { abortError, DeskError, hasCode, toDeskError } from "../../../streams/errors.js";
import type { Event } from "../../../streams/model.js";
import type { Call } from "../call/call.js";
import { Booking } from "../desktops/booking.js";
import { storyLines } from "../render/events.js";
import { pausedError } from "../scheduler/scheduler.js";
import { ignoresEvent, looking, mirroring } from "../windows/look.js";
import { guardAllowed, guardPersonsCorner } from "./guards.js";
import type { Archived } from "./record.js";
import type { Stage } from "./stage.js";

/** The net effect in one result holds this many changes at most. */
const MAX_REPORTED_CHANGES = 1000;

export interface Report<T> {
  result: T;
  events: Event[];
  /** The window that the result's text needs no heading for. */
  within?: string;
  cursor: string;
  elapsed_ms: number;
  /** Where a workspace is bound. */
  archived?: Archived;
}

/** The job's net effect, as this connection may see it. */
function netEvents(stage: Stage): Event[] {
  const { watcher } = stage.desktop;
  const { journal } = stage.core;
  watcher.flush();
  const stamp = { seq: journal.seq, at: new Date().toISOString() };
  let room = MAX_REPORTED_CHANGES;
  const events: Event[] = [];
  for (const event of [...(stage.elsewhere ?? []), ...(stage.effect?.events(stage.window?.id) ?? [])]) {
    if (ignoresEvent(stage, event)) continue;
    if (event.kind !== "ui") {
      events.push({ ...stamp, ...event });
      continue;
    }
    const view = watcher.mirrors.find(event.window.id)?.view;
    if (view) stage.session.seen.set(event.window.id, view);
    // Where not all fits, what is there now says more than what has gone.
    const fitting = event.changes.length > room ? event.changes.filter(({ op }) => op !== "removed") : event.changes;
    const changes = fitting.slice(0, room);
    const omitted = (event.omitted ?? 0) + event.changes.length - changes.length;
    room -= changes.length;
    events.push({ ...stamp, ...event, changes, ...(omitted > 0 && { omitted }) });
  }
  return events;
}

/** A failure, completed with whether anything was sent, how far it got and what changed. */
function failure(stage: Stage, thrown: unknown): DeskError {
  const error = stage.signal.aborted ? abortError(stage.signal) : toDeskError(thrown);
  const changed =
    stage.delivered === "no" && stage.record.length <= 1 ? [] : storyLines(netEvents(stage), stage.window?.id);
  return new DeskError(error.code, stage.howFar ? `${error.message} ${stage.howFar}` : error.message, {
    delivered: stage.delivered,
    data: { ...(thrown instanceof DeskError && thrown.data), ...(changed.length > 0 && { changed }) },
    cause: error.cause,
  });
}

async function archive(stage: Stage, tool: string, events: Event[], status?: string): Promise<Archived | undefined> {
  if (!stage.session.memory.writer || (stage.record.length === 0 && !stage.archiveAs)) return undefined;
  return (await import("./record.js")).recordJob(stage, tool, events, status);
}

interface JobNeeds {
  /** It enters a desktop itself, rather than begin on the call's. */
  enters?: boolean;
  /** The new desktops that it takes from its booking. */
  isolations?: readonly Isolation[];
  limitMs?: number;
}

/** Runs `work` as one job of the scheduler, and reports the net effect of all that it performs. */
export async function runJob<T>(
  call: Call,
  tool: string,
  work: (stage: Stage) => Promise<T>,
  { enters = false, isolations = [], limitMs }: JobNeeds = {},
): Promise<Report<T>> {
  const { hands } = call.desktop;
  const { scheduler, lease, journal, actionLog, clock, log } = call.core;
  const started = clock.now();
  const record: Stage["record"] = [];
  const booking = new Booking(call.core.desktops);
  const note = (outcome: { ok: boolean; code?: DeskError["code"]; delivered: Stage["delivered"] }): void =>
    actionLog.write({ tool, client: call.session.pid, ...outcome, elapsed_ms: clock.now() - started, steps: record });

  const job = async (signal: AbortSignal): Promise<Report<T>> => {
    const stage: Stage = { ...call, signal, delivered: "no", record, booking, elements: [] };
    try {
      await hands.releaseAll();
      const result = await (enters ? mirroring : looking)(stage, () => work(stage));
      note({ ok: true, delivered: stage.delivered });
      const events = netEvents(stage);
      const { cursor } = journal;
      const archived = await archive(stage, tool, events);
      return { result, events, within: stage.window?.id, cursor, elapsed_ms: clock.now() - started, archived };
    } catch (error) {
      if (!(error instanceof DeskError))
        log.error("an action failed unexpectedly", { tool, stack: (error as Error).stack });
      if (signal.aborted || hasCode(error, "blocked", "interrupted")) await lease.end();
      const failed = failure(stage, error);
      if (stage.delivered !== "no" && call.session.memory.writer) {
        await stage.desktop.hands.releaseAll();
        await archive(stage, tool, netEvents(stage), failed.code);
      }
      throw failed;
    } finally {
      stage.effect?.stop();
      stage.bystander?.stop();
      await stage.desktop.hands.releaseAll();
      await lease.review();
    }
  };
  try {
    guardAllowed(call);
    if (isolations.length > 0) {
      if (scheduler.paused) throw pausedError("no");
      await guardPersonsCorner(call);
      await booking.open(isolations, call.signal, call.progress);
    }
    return await scheduler.run(tool, call.signal, job, {
      owner: call.session.ended,
      limitMs,
      unseen: !call.session.settings().overlay,
    });
  } catch (thrown) {
    const { code, message, data, cause, delivered = "no" } = toDeskError(thrown);
    note({ ok: false, code, delivered });
    throw new DeskError(code, message, { delivered, data, cause });
  } finally {
    await booking.release();
  }
}
