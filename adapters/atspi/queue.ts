import { DeskError } from "../../streams/errors.js";
import { APP_DEADLINE_MS } from "../../streams/ports.js";

/** Enough to keep an application busy while its answers travel. */
const MAX_IN_FLIGHT = 512;
/** Above this, calls wait and then leave together: a write for each would cost more than the calls do. */
const REFILL_AT = 256;
const MAX_WAITING = 100_000;
/** How long a call waits for an application that has already missed its deadline. */
const SILENT_GRACE_MS = 500;

/** Sends something, and reports its answer. */
export type Send<T> = (answered: (value: T) => void) => void;

interface Job {
  send: Send<unknown>;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** One application's calls. Once it has been silent too long, nothing more is sent until it answers one `probe`. */
export class CallQueue {
  sent = 0;
  private readonly waiting: Job[] = [];
  private readonly flying = new Set<Job>();
  private silent = false;
  private heardAt = 0;
  private timer?: NodeJS.Timeout;

  constructor(private readonly probe: Send<unknown>) {}

  run<T>(send: Send<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.waiting.length >= MAX_WAITING) {
        throw new DeskError("busy", "Too many calls are waiting for this application. Try again in a moment.");
      }
      if (!this.timer) {
        this.heardAt = performance.now();
        this.watch();
      }
      const job = { send, resolve, reject };
      if (this.silent || this.flying.size > REFILL_AT || this.waiting.length > 0) this.waiting.push(job);
      else this.launch(job);
    });
  }

  private launch(job: Job): void {
    this.flying.add(job);
    this.sent++;
    try {
      job.send((value) => {
        this.flying.delete(job);
        job.resolve(value);
        this.heard();
      });
    } catch (error) {
      this.flying.delete(job);
      job.reject(error as Error);
    }
  }

  private heard(): void {
    this.silent = false;
    this.heardAt = performance.now();
    while (this.flying.size <= REFILL_AT && this.waiting.length > 0) {
      for (const job of this.waiting.splice(0, MAX_IN_FLIGHT - REFILL_AT)) this.launch(job);
    }
    if (this.flying.size > 0) return;
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private get patience(): number {
    return this.heardAt + (this.silent ? SILENT_GRACE_MS : APP_DEADLINE_MS) - performance.now();
  }

  private watch(): void {
    // Timers run before sockets are read. If the delay was ours, the answers are waiting there.
    const timer = setTimeout(() => setImmediate(() => this.timer === timer && this.check()), this.patience);
    this.timer = timer;
  }

  private check(): void {
    if (this.patience > 0) {
      this.watch();
      return;
    }
    const message = "The application doesn't answer: it is busy, hung or stopped. Wait and try again, or close it.";
    const error = new DeskError("unresponsive", message);
    for (const job of [...this.flying, ...this.waiting]) job.reject(error);
    this.flying.clear();
    this.waiting.length = 0;
    this.timer = undefined;
    if (this.silent) return;
    this.silent = true;
    this.probe(() => this.heard());
  }
}
