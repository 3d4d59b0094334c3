/** What one daemon knows of flows: where they are, and which are running or being recorded. */
import { Subject } from "rxjs";
import { DeskError } from "../../../streams/errors.js";
import { Recent } from "../../../streams/recent.js";
import type { Claimant } from "../scheduler/claims.js";
import type { Values } from "./template.js";

const MAX_RUNS = 16;
/** So many runs that have stopped keep what they had read, for a run that goes on `from` there. */
const REMEMBERED_STOPS = 16;

export interface Run extends Claimant {
  cancel(error: DeskError): void;
}

export interface Recording {
  name: string;
  /** Saves it, and gives what to tell of that. `inputs` has the value that was typed for each. */
  finish(inputs?: Record<string, string>): Promise<{ text: string; data: Record<string, unknown> }>;
}

export class Flows {
  readonly runs = new Set<Run>();
  readonly stops = new Recent<string, Values>(REMEMBERED_STOPS);
  /** Emits when a flow has been saved or removed, and when a recording begins or ends. */
  readonly changes$ = new Subject<void>();
  recording: Recording | undefined;

  constructor(readonly folder: string) {}

  add(run: Run): void {
    if (this.runs.size >= MAX_RUNS) throw new DeskError("busy", `${MAX_RUNS} flows are running. Wait for one to end.`);
    this.runs.add(run);
  }
}
