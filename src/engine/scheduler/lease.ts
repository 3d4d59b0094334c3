import { fromEvent, merge, type SchedulerLike, type Subscription, timer } from "rxjs";
import type { Button, Key } from "../../../streams/ports.js";
import type { Hands } from "./hands.js";
import type { Scheduler } from "./scheduler.js";

export const LEASE_MS = 30_000;

/**
 * Keys and buttons that one client leaves down on purpose. Meanwhile only that client's jobs run. The time counts from
 * the first press and is not renewed, so that nobody can keep the desktop.
 */
export class Lease {
  private held: { owner: AbortSignal; ending: Subscription } | undefined;

  constructor(
    private readonly hands: Hands,
    private readonly scheduler: Scheduler,
    private readonly clock: SchedulerLike,
  ) {}

  /** Within a job: what it has pressed stays down. `owner` is its session's `ended`. */
  keep(owner: AbortSignal, what: { keys?: Key[]; button?: Button }): void {
    if (owner.aborted || !this.hands.keep(what) || this.held) return;
    const ending = merge(timer(LEASE_MS, this.clock), fromEvent(owner, "abort")).subscribe(() => void this.end());
    this.held = { owner, ending };
    this.scheduler.reserve(owner);
  }

  /** After each job. A lease with nothing down is over. */
  async review(): Promise<void> {
    if (this.held && !this.hands.keepsAny) await this.end();
  }

  async end(): Promise<void> {
    if (!this.held) return;
    this.held.ending.unsubscribe();
    this.held = undefined;
    await this.hands.releaseKept();
    if (!this.held) this.scheduler.reserve(undefined);
  }
}
