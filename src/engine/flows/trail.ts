/** The steps that a connection or the person has taken, until they are saved as a flow. */
import { type SchedulerLike, Subscription, timer } from "rxjs";
import type { Session } from "../call/session.js";
import { type FlowStep, MAX_FLOW_STEPS } from "./step.js";
import { type StepSign, type Still, signBetween } from "./still.js";

/** What happens within this time of a step, and before the next, is taken for its effect. */
const EFFECT_MS = 3000;
/** The steps hold this many characters together, typed text included. */
const MAX_CHARS = 500_000;

/** A step, with what saving needs to know of it. */
export interface Noted {
  step: FlowStep;
  /** The id of its window. */
  window?: string;
  /** Its element's ref. */
  ref?: string;
  /** For a click in a menu: the items' names down to its own, as far as the tree tells them. */
  menu?: { path: string[]; fromBar: boolean; leadsOn: boolean };
  inFileDialog?: boolean;
  /** Its text was not kept, and is to come from the keyring or from an input. */
  withheld?: { from: "secret" | "input"; label: string };
  sign?: StepSign;
}

export interface Pending {
  noted: Noted;
  before: Still;
  look(): Still;
  /** Gives the step in view of its effect, or undefined if it is to be left out. */
  revise?(after: Still): Noted | undefined;
}

export class Trail {
  private steps: Noted[] = [];
  /** How often each thing was left out, by the words that tell of it. */
  private gaps = new Map<string, number>();
  private chars = 0;
  private pending: Pending | undefined;
  private waiting = Subscription.EMPTY;
  /** So many of the earliest steps found no room. */
  dropped = 0;

  constructor(private readonly clock: SchedulerLike) {}

  get length(): number {
    return this.steps.length + Number(this.pending !== undefined);
  }

  /** For a step whose effect is still to be seen. */
  begin(pending: Pending): void {
    this.settle();
    this.pending = pending;
    this.waiting = timer(EFFECT_MS, this.clock).subscribe(() => this.settle());
  }

  add(noted: Noted): void {
    this.settle();
    this.steps.push(noted);
    this.chars += JSON.stringify(noted.step).length;
    while (this.steps.length > MAX_FLOW_STEPS || this.chars > MAX_CHARS) {
      this.chars -= JSON.stringify(this.steps.shift()?.step).length;
      this.dropped++;
    }
  }

  /** Takes back the step that has just been begun, as the first click of a double click. */
  retract(): void {
    this.pending = undefined;
  }

  leaveOut(what: string): void {
    this.gaps.set(what, (this.gaps.get(what) ?? 0) + 1);
  }

  /** What happens from now on is no effect of the last step. `then` is how things stood when the next one began. */
  settle(then?: Still): void {
    const { pending } = this;
    this.waiting.unsubscribe();
    this.pending = undefined;
    if (!pending) return;
    const after = then ?? pending.look();
    const noted = pending.revise ? pending.revise(after) : pending.noted;
    if (noted)
      this.add({ ...noted, sign: noted.window ? signBetween(pending.before, after, noted.window) : undefined });
  }

  read(): { steps: Noted[]; gaps: string[] } {
    this.settle();
    return { steps: this.steps, gaps: [...this.gaps].map(([what, count]) => `${what} (${count})`) };
  }

  clear(): void {
    this.settle();
    [this.steps, this.gaps, this.chars, this.dropped] = [[], new Map(), 0, 0];
  }
}

const trails = new WeakMap<AbortSignal, Trail>();

/** Undefined for a connection that can't save flows. */
export function trailOf({ core, session }: { core: { clock: SchedulerLike }; session: Session }): Trail | undefined {
  if (!session.savesFlows || session.oneRequest) return undefined;
  const trail = trails.get(session.ended) ?? new Trail(core.clock);
  trails.set(session.ended, trail);
  return trail;
}
