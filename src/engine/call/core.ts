/** What one daemon has once, for all its clients and desktops. */

import type { SchedulerLike } from "rxjs";
import type { Counters } from "../../../streams/counters.js";
import type { Journal } from "../../../streams/journal.js";
import type { History } from "../../../streams/mirror/history.js";
import type { ReadStats } from "../../../streams/mirror/reader.js";
import type { Activity, Rect } from "../../../streams/model.js";
import type { Person } from "../../../streams/person.js";
import type { Backend, Log } from "../../../streams/ports.js";
import type { Recent } from "../../../streams/recent.js";
import type { Settings } from "../../base/config/settings.js";
import type { ActionLog } from "../../base/state/action-log.js";
import type { Serials } from "../../base/state/refs.js";
import type { Desktops } from "../desktops/desktops.js";
import type { LazyOcr } from "../desktops/lazy-ocr.js";
import type { MimoHub } from "../mimo/hub.js";
import type { Lease } from "../scheduler/lease.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import type { Session, SessionOptions } from "./session.js";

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
  /** Gives the process id of each connected client. */
  clientPids(): number[];
}

/** What it takes to turn a screenshot's pixels back into the screen's. */
export interface ShotFrame {
  region: Rect;
  width: number;
  height: number;
  window?: { id: string; rect: Rect };
  desktop?: string;
}

export interface Core extends Omit<CoreOptions, "backend"> {
  desktops: Desktops;
  clock: SchedulerLike;
  journal: Journal;
  mimo: MimoHub;
  ocr: LazyOcr;
  history: History;
  reads: ReadStats;
  serials: Serials;
  shots: Recent<string, ShotFrame>;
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
