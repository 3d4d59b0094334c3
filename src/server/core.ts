import { randomInt } from "node:crypto";
import { asyncScheduler, map, merge, type SchedulerLike } from "rxjs";
import { placesFor } from "../../adapters/mimo/descriptor.js";
import type { JobActivity } from "../../streams/activity.js";
import { showBadge } from "../../streams/badge.js";
import type { Counters } from "../../streams/counters.js";
import { DeskError } from "../../streams/errors.js";
import { Journal } from "../../streams/journal.js";
import { History } from "../../streams/mirror/history.js";
import type { ReadStats } from "../../streams/mirror/reader.js";
import type { Activity, Rect } from "../../streams/model.js";
import { Person } from "../../streams/person.js";
import type { Backend, Log } from "../../streams/ports.js";
import { Recent } from "../../streams/recent.js";
import { Watcher } from "../../streams/watcher.js";
import type { Settings } from "../base/config/settings.js";
import { ActionLog } from "../base/state/action-log.js";
import { HeldNote } from "../base/state/held-note.js";
import { isMarkedPaused, markPaused } from "../base/state/pause-mark.js";
import { Serials } from "../base/state/refs.js";
import { createSession, type Session, type SessionOptions } from "../engine/call/session.js";
import { type Desk, Desks } from "../engine/desktops/desktops.js";
import { isIgnored, isIgnoredNotification } from "../engine/desktops/ignore.js";
import { type LazyOcr, lazyOcr, withLayers } from "../engine/desktops/layers.js";
import { withMasking } from "../engine/desktops/masking.js";
import { createMimoHub, type MimoHub } from "../engine/mimo/hub.js";
import { Hands } from "../engine/scheduler/hands.js";
import { Lease } from "../engine/scheduler/lease.js";
import { Scheduler } from "../engine/scheduler/scheduler.js";

const REMEMBERED_SHOTS = 256;

/** Deadlines and shares of time must not jump when the system's clock is set. Only the journal tells the time of day. */
const steadyClock: SchedulerLike = {
  now: () => Math.round(performance.timeOrigin + performance.now()),
  schedule: asyncScheduler.schedule.bind(asyncScheduler),
};

export interface CoreOptions {
  backend: Backend;
  log: Log;
  counters: Counters;
  /** Holds the ref reservation, the pause mark and the action log. */
  stateDir: string;
  /** This desktop's own. Holds the note of the keys that are down. */
  runDir: string;
  version: string;
  /** The daemon's own settings, as last read from the file. */
  settings(): Settings;
  /** Why the file's latest edit is not in force. */
  settingsProblem(): string | undefined;
  clients(): number;
  /** Each client's own process. */
  clientPids(): number[];
}

/** What it takes to turn a screenshot's pixels back into the screen's. */
export interface ShotPlace {
  region: Rect;
  width: number;
  height: number;
  window?: { id: string; rect: Rect };
  desktop?: string;
}

/** All that tools work with: what a daemon has once, and the Desk that the call is about (at first the person's). */
export interface Core extends CoreOptions, Desk {
  desks: Desks;
  clock: SchedulerLike;
  journal: Journal;
  mimo: MimoHub;
  ocr: LazyOcr;
  history: History;
  reads: ReadStats;
  serials: Serials;
  shots: Recent<string, ShotPlace>;
  scheduler: Scheduler;
  lease: Lease;
  person: Person;
  actionLog: ActionLog;
  /** The activity stream's latest state. */
  activity(): Activity;
  /** Also applies the settings, which the daemon reads again for each connection. */
  openSession(options: SessionOptions): Session;
  /** Ends the jobs, releases their keys and stops watching. The backend is the caller's to close afterwards. */
  close(): Promise<void>;
}

export function createCore(options: CoreOptions): Core {
  const { log, counters, stateDir, settings } = options;
  const ocr = lazyOcr({ log, counters, idleMs: () => settings().ocr_idle_s * 1000 });
  const clock = steadyClock;
  const journal = new Journal(randomInt(36 ** 4, 36 ** 5).toString(36), Date, counters);
  const serials = new Serials(stateDir, log);
  const reads: ReadStats = { nodes_reread: 0, nodes_scanned: 0, calls_reread: 0, calls_scanned: 0 };
  const history = new History();
  const heldNote = new HeldNote(options.runDir, log);
  const desks = new Desks(options, (plain, desktop) => {
    const { backend: layered, pixels } = withLayers(plain);
    const tellsCodes = (): boolean => settings().notification_codes;
    const backend = withMasking(layered, () => watcher, tellsCodes);
    const watcher: Watcher = new Watcher({
      desktop,
      windows: backend.windows,
      port: backend.accessibility,
      clock,
      counters,
      stats: reads,
      newRef: () => `e${serials.next()}`,
      limits: () => ({ maxNodes: settings().max_nodes, readUnmarked: settings().read_unmarked_fields }),
      mode: () => settings().watcher,
      hears: (told) => settings().notifications && !isIgnoredNotification(told, settings().ignore),
      tellsCodes,
      ignores: (window) => isIgnored(window, settings().ignore),
    });
    watcher.mirrors.commits$.subscribe((commit) => history.commit(commit, journal.seq));
    const journaling = watcher.events$.subscribe((event) => journal.append(event));
    watcher.start();
    const close = async (): Promise<void> => {
      watcher.close();
      journaling.unsubscribe();
    };
    // An isolated desktop ends with the daemon.
    const hands = new Hands(backend.input, desktop ? undefined : heldNote);
    return { desk: { desktop, backend, pixels, watcher, hands }, close };
  });
  const scheduler = new Scheduler(clock, counters.meter("jobs"), (paused) => {
    if (paused) void lease.end();
    markPaused(stateDir, paused);
  });
  const mimo = createMimoHub({ journal, counters, log, clock });
  const lease: Lease = new Lease(desks.main.hands, scheduler, clock);
  const person = new Person(desks.main.backend.presence, clock, () => settings().away_s * 1000);
  const actionLog = new ActionLog(stateDir, log);

  let activity: Activity = { state: "idle" };
  const activity$ = merge(scheduler.activity$, person.changes$.pipe(map((): JobActivity => activity))).pipe(
    map(({ unseen: _, ...state }) => {
      if (state.state !== "queued") activity = state;
      return { kind: "activity" as const, ...person.beside(state) };
    }),
  );
  const journaling = activity$.subscribe((event) => journal.append(event));
  const { overlay } = desks.main.backend;
  const badge = showBadge(scheduler.activity$, { overlay, clock, meter: counters.meter("badge"), log });
  if (isMarkedPaused(stateDir)) scheduler.pause();
  const pinSessions = (): void => mimo.pin(placesFor(settings().mimo_descriptor), settings().mimo_sessions);
  pinSessions();

  return {
    ...options,
    ...desks.main,
    desks,
    ocr,
    clock,
    journal,
    mimo,
    history,
    reads,
    serials,
    shots: new Recent(REMEMBERED_SHOTS),
    scheduler,
    lease,
    actionLog,
    person,
    activity: () => person.beside(activity),
    openSession(session) {
      for (const { watcher } of desks.all) watcher.mirrors.reconsider();
      pinSessions();
      return createSession(session, session.resumes ?? journal.cursor);
    },
    async close() {
      scheduler.cancelAll((delivered) => new DeskError("interrupted", "The daemon is stopping.", { delivered }));
      await lease.end();
      await scheduler.idle();
      badge.unsubscribe();
      person.listen(false);
      await desks.close();
      heldNote.close();
      mimo.close();
      journaling.unsubscribe();
      await Promise.all([actionLog.close(), ocr.close()]);
    },
  };
}
