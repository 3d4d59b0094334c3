import { randomInt } from "node:crypto";
import { asyncScheduler, map, merge, type SchedulerLike } from "rxjs";
import { placesFor } from "../../adapters/mimo/descriptor.js";
import type { JobActivity } from "../../streams/activity.js";
import { showBadge } from "../../streams/badge.js";
import { Causes } from "../../streams/cause.js";
import { DeskError, toDeskError } from "../../streams/errors.js";
import { Journal } from "../../streams/journal.js";
import { History } from "../../streams/mirror/history.js";
import type { ReadStats } from "../../streams/mirror/reader.js";
import type { Activity } from "../../streams/model.js";
import { Person } from "../../streams/person.js";
import type { Backend } from "../../streams/ports.js";
import { Recent } from "../../streams/recent.js";
import { Watcher } from "../../streams/watcher.js";
import type { Settings } from "../base/config/settings.js";
import { ActionLog } from "../base/state/action-log.js";
import { HeldNote } from "../base/state/held-note.js";
import { isMarkedPaused, markPaused } from "../base/state/pause-mark.js";
import { Serials } from "../base/state/refs.js";
import type { Session, SessionOptions } from "../engine/call/session.js";
import { createSession } from "../engine/call/session.js";
import { Desktops } from "../engine/desktops/desktops.js";
import { lazyOcr } from "../engine/desktops/lazy-ocr.js";
import { isIgnored, isIgnoredNotification } from "../engine/desktops/levels.js";
import { withMasking } from "../engine/desktops/masking.js";
import { withTreeSources } from "../engine/desktops/tree-sources.js";
import { TypedSecrets } from "../engine/desktops/typed-secrets.js";
import { Flows } from "../engine/flows/flows.js";
import { createMimoHub } from "../engine/mimo/hub.js";
import { withDrawnNames } from "../engine/query/shown-names.js";
import { Rules } from "../engine/rules/rules.js";
import { Claims } from "../engine/scheduler/claims.js";
import { Hands } from "../engine/scheduler/hands.js";
import { Lease } from "../engine/scheduler/lease.js";
import { Scheduler } from "../engine/scheduler/scheduler.js";
import type { ToolCore } from "../tools/kit/call.js";
import { Agents } from "./agents.js";

export interface CoreOptions
  extends Pick<ToolCore, "log" | "counters" | "stateDir" | "version" | "settingsProblem" | "clients" | "clientPids"> {
  backend: Backend;
  /** This desktop's own folder. It holds the note of the keys that are down. */
  runDir: string;
  flowsDir: string;
  /** Gives the daemon's own settings, as last read from the file. */
  settings(): Settings;
}

export interface DaemonCore extends ToolCore {
  /** Also applies the settings, which the daemon reads again for each connection. */
  openSession(options: SessionOptions): Session;
  /** Ends the jobs, releases their keys and stops watching. The backend is the caller's to close afterwards. */
  close(): Promise<void>;
}

const REMEMBERED_SHOTS = 256;

/** Deadlines and shares of time must not jump when the system's clock is set. Only the journal tells the time of day. */
const steadyClock: SchedulerLike = {
  now: () => Math.round(performance.timeOrigin + performance.now()),
  schedule: asyncScheduler.schedule.bind(asyncScheduler),
};

export function createCore(options: CoreOptions & { clock?: SchedulerLike }): DaemonCore {
  const { log, counters, stateDir, settings, clock = steadyClock } = options;
  const ocr = lazyOcr({ log, counters, idleMs: () => settings().ocr_idle_s * 1000 });
  const journal = new Journal(randomInt(36 ** 4, 36 ** 5).toString(36), options.clock ?? Date, counters);
  const serials = new Serials(stateDir, log);
  const reads: ReadStats = { nodes_reread: 0, nodes_scanned: 0, calls_reread: 0, calls_scanned: 0 };
  const history = new History();
  const heldNote = new HeldNote(options.runDir, log);
  const person = new Person(options.backend.presence, clock, () => settings().away_s * 1000);
  const desktops = new Desktops(options, (plain, name) => {
    const typedSecrets = new TypedSecrets();
    const { backend: withSources, sources } = withTreeSources(plain);
    const asDrawn = withDrawnNames(withSources, { ocr, clock, watcher: () => watcher, stateDir, settings });
    const tellsCodes = (): boolean => settings().notification_codes;
    const backend = withMasking(asDrawn, () => watcher, settings, typedSecrets);
    const watcher: Watcher = new Watcher({
      desktop: name,
      windows: backend.windows,
      port: backend.accessibility,
      clock,
      counters,
      stats: reads,
      newRef: () => `e${serials.next()}`,
      limits: () => ({ maxNodes: settings().max_nodes, readUnmarked: settings().read_unmarked_fields }),
      mode: () => settings().watcher,
      hears: (told) => settings().notifications && !isIgnoredNotification(told, settings()),
      tellsCodes,
      ignores: (window) => isIgnored(window, settings()),
    });
    watcher.mirrors.commits$.subscribe((commit) => history.commit(commit, journal.seq));
    // Nobody sits at an isolated desktop.
    const personAt = (): number | undefined => (name ? Number.NEGATIVE_INFINITY : person.inputAt);
    const causes = new Causes({ clock, list: () => watcher.list, personAt });
    const journaling = watcher.events$.subscribe((event) => journal.append(causes.mark(event)));
    watcher.start();
    const close = async (): Promise<void> => {
      watcher.close();
      journaling.unsubscribe();
    };
    // An isolated desktop ends with the daemon.
    const hands = new Hands(backend.input, name ? undefined : heldNote);
    return { desktop: { name, backend, sources, watcher, hands, causes, typedSecrets }, close };
  });
  const scheduler = new Scheduler(clock, counters.meter("jobs"), (paused) => {
    if (paused) void lease.end();
    markPaused(stateDir, paused);
  });
  const mimo = createMimoHub({ journal, counters, log, clock });
  const rules = new Rules(counters.meter("rule_news"));
  const flows = new Flows(options.flowsDir);
  const lease: Lease = new Lease(desktops.main.hands, scheduler, clock);
  const agents = new Agents(() => clock.now());
  const actionLog = new ActionLog(stateDir, log);

  let activity: Activity = { state: "idle" };
  const activity$ = merge(scheduler.activity$, person.changes$.pipe(map((): JobActivity => activity))).pipe(
    map(({ unseen: _, ...state }) => {
      if (state.state !== "queued") activity = state;
      return { kind: "activity" as const, ...person.beside(state) };
    }),
  );
  const journaling = activity$.subscribe((event) => journal.append(event));
  const { overlay } = desktops.main.backend;
  const badge = showBadge(scheduler.activity$, { overlay, clock, meter: counters.meter("badge"), log });
  if (isMarkedPaused(stateDir)) scheduler.pause();
  const pinSessions = (): void => mimo.pin(placesFor(settings().mimo_descriptor), settings().mimo_sessions);
  pinSessions();

  return {
    ...options,
    desktops,
    ocr,
    clock,
    journal,
    mimo,
    rules,
    flows,
    claims: new Claims(),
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
      for (const { watcher } of desktops.all) watcher.mirrors.reconsider();
      pinSessions();
      return agents.join(createSession(session, session.resumes ?? journal.cursor));
    },
    async close() {
      rules.close();
      await flows.recording
        ?.finish()
        .catch((error) => log.warn("A recording was not saved", { code: toDeskError(error).code }));
      scheduler.cancelAll((delivered) => new DeskError("interrupted", "The daemon is stopping.", { delivered }));
      await lease.end();
      await scheduler.idle();
      badge.unsubscribe();
      person.listen(false);
      await desktops.close();
      heldNote.close();
      mimo.close();
      journaling.unsubscribe();
      await Promise.all([actionLog.close(), ocr.close()]);
    },
  };
}
