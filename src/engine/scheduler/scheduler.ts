import { type Observable, type SchedulerLike, Subject, type Subscription, timer } from "rxjs";
import { activityStates, type JobActivity, type Notice } from "../../../streams/activity.js";
import type { Meter } from "../../../streams/counters.js";
import { abortError, DeskError, toDeskError } from "../../../streams/errors.js";

export const MAX_WAITING = 16;
export const MAX_WAIT_MS = 20_000;
/** With the longest wait, this keeps a call inside the 60 s that MCP hosts allow. */
export const MAX_RUN_MS = 35_000;

const notSent = { delivered: "no" } as const;

export interface JobOptions {
  /** The client, for whom the queue may be reserved. */
  owner?: object;
  /** The job may run for this long, in place of MAX_RUN_MS. */
  limitMs?: number;
  /** The job runs without the badge that tells the person of it. */
  unseen?: boolean;
}

interface Waiting {
  owner?: object;
  start(): void;
  refuse(error: DeskError, reason: string): void;
}

/** The one queue for all that changes the desktop: one job at a time, first come first served, never replayed. */
export class Scheduler {
  private readonly notices = new Subject<Notice>();
  readonly activity$: Observable<JobActivity>;
  private readonly waiting: Waiting[] = [];
  private running: AbortController | undefined;
  private runningFor: object | undefined;
  private readonly whenIdle: (() => void)[] = [];
  private isPaused = false;
  private reservedFor: object | undefined;

  constructor(
    private readonly clock: SchedulerLike,
    private readonly meter: Meter,
    private readonly onPause: (paused: boolean) => void,
  ) {
    this.activity$ = this.notices.pipe(activityStates(clock));
  }

  get paused(): boolean {
    return this.isPaused;
  }

  get queued(): number {
    return this.waiting.length;
  }

  /** Runs `work` in its turn. `work` must end soon after its signal aborts: the next job waits for that. */
  run<T>(
    tool: string,
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<T>,
    options: JobOptions = {},
  ): Promise<T> {
    const { owner } = options;
    this.meter.produced++;
    return new Promise<T>((resolve, reject) => {
      let patience: Subscription | undefined;
      const leave = (): void => {
        patience?.unsubscribe();
        signal.removeEventListener("abort", onAbort);
        const at = this.waiting.indexOf(job);
        if (at >= 0) this.waiting.splice(at, 1);
      };
      const onAbort = (): void =>
        job.refuse(new DeskError("cancelled", "Cancelled while waiting for its turn.", notSent), "cancelled");
      const job: Waiting = {
        owner,
        start: () => {
          leave();
          this.meter.delivered++;
          this.execute(tool, signal, work, options).then(resolve, reject);
        },
        refuse: (error, reason) => {
          leave();
          this.meter.drop(reason);
          reject(error);
        },
      };
      const busy = (why: string): void =>
        job.refuse(new DeskError("busy", `${why} Nothing was sent. Try again in a moment.`, notSent), "busy");

      if (signal.aborted) return onAbort();
      if (this.isPaused) return job.refuse(pausedError("no"), "paused");
      if (!this.running && this.admits(job)) return job.start();
      // Whoever holds the desktop has a place of its own, or it could not let go.
      const rivals = this.waiting.filter((each) => this.admits(each) === this.admits(job));
      if (rivals.length >= MAX_WAITING) return busy(`${MAX_WAITING} actions are waiting already.`);
      this.waiting.push(job);
      signal.addEventListener("abort", onAbort);
      patience = timer(MAX_WAIT_MS, this.clock).subscribe(() =>
        busy(
          `${this.admits(job) ? "Other actions held the desktop" : "Another client held a key or button down"} for ${MAX_WAIT_MS / 1000} s.`,
        ),
      );
      this.notices.next({ type: "queued", tool });
    });
  }

  /** Runs `work` as an unseen job, or at once where it is a part of its owner's running job. */
  runOrJoin<T>(
    tool: string,
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<T>,
    owner: object,
  ): Promise<T> {
    return this.running && this.runningFor === owner
      ? work(signal)
      : this.run(tool, signal, work, { owner, unseen: true });
  }

  /** From now on only this owner's jobs start, or with undefined everybody's. */
  reserve(owner: object | undefined): void {
    this.reservedFor = owner;
    if (!this.running && this.waiting.length > 0) this.next();
    this.tellIfIdle();
  }

  pause(): void {
    try {
      this.setPaused(true);
    } finally {
      this.cancelAll(pausedError);
    }
  }

  resume(): void {
    this.setPaused(false);
  }

  cancelAll(error: (delivered?: "no") => DeskError): void {
    for (const job of [...this.waiting]) job.refuse(error("no"), "cancelled");
    this.running?.abort(error());
  }

  /** The jobs that wait keep their places. */
  cancelRunning(error: DeskError): void {
    this.running?.abort(error);
  }

  /** Resolves when no job runs or waits, and no client holds a key or button down. */
  idle(): Promise<void> {
    return new Promise((resolve) => {
      this.whenIdle.push(resolve);
      this.tellIfIdle();
    });
  }

  /** Jobs wait only behind a running one or a reservation. */
  private tellIfIdle(): void {
    if (this.running || this.reservedFor) return;
    for (const resolve of this.whenIdle.splice(0)) resolve();
  }

  private admits({ owner }: Waiting): boolean {
    return this.reservedFor === undefined || owner === this.reservedFor;
  }

  private setPaused(paused: boolean): void {
    if (paused === this.isPaused) return;
    this.isPaused = paused;
    this.notices.next({ type: paused ? "paused" : "resumed" });
    this.onPause(paused);
  }

  private async execute<T>(
    tool: string,
    caller: AbortSignal,
    work: (signal: AbortSignal) => Promise<T>,
    { owner, limitMs = MAX_RUN_MS, unseen }: JobOptions,
  ): Promise<T> {
    const job = new AbortController();
    this.running = job;
    this.runningFor = owner;
    const cancel = (): void => job.abort(abortError(caller));
    caller.addEventListener("abort", cancel);
    const limit = timer(limitMs, this.clock).subscribe(() =>
      job.abort(new DeskError("timeout", `The action was stopped after ${Math.round(limitMs / 1000)} s. Split it up.`)),
    );
    this.notices.next({ type: "started", tool, ...(unseen && { unseen }) });
    try {
      const result = await work(job.signal);
      this.notices.next({ type: "ended", tool });
      return result;
    } catch (error) {
      this.notices.next({ type: "ended", tool, error: toDeskError(error).code });
      throw error;
    } finally {
      limit.unsubscribe();
      caller.removeEventListener("abort", cancel);
      [this.running, this.runningFor] = [undefined, undefined];
      this.next();
    }
  }

  private next(): void {
    const job = this.waiting.find((each) => this.admits(each));
    if (job) {
      job.start();
      return;
    }
    this.notices.next({ type: "drained" });
    this.tellIfIdle();
  }
}

export function pausedError(delivered?: "no"): DeskError {
  return new DeskError("blocked", "The person has paused deskwatch. Ask them to run `deskwatch resume`.", {
    delivered,
  });
}
