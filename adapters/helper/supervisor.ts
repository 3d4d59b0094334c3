import { BehaviorSubject, EMPTY, filter, type Observable, switchMap, throwError, timeout } from "rxjs";
import type { Counters, Meter } from "../../streams/counters.js";
import { abortError, DeskError } from "../../streams/errors.js";
import type { HelperStatus, Ports } from "../../streams/ports.js";
import { first } from "../../streams/wait.js";
import { Child, type ChildOptions } from "./child.js";
import type { Member } from "./protocol.js";
import type { Remote } from "./proxy.js";

const HELPER_LIMITS = {
  /** Calls in flight or waiting for a start. The next is `busy`. */
  maxCalls: 256,
  /** A helper that takes longer to open is killed. On a machine that is merely busy, the next would be no faster. */
  startMs: 120_000,
  /** A helper that takes longer over one call is killed. A call waits as long for a start. */
  deadlineMs: 15_000,
  /** How long a cancelled call waits for the helper to stop working on it. */
  cancelMs: 1000,
  /** The pause before a restart doubles from the first to the second. */
  restartMs: [50, 5000],
  /** The pause doubles between these for an adapter that refused to open. */
  retryMs: [500, 30_000],
  /** A helper that served this long starts the back-off anew. */
  stableMs: 5000,
};

export interface SupervisorOptions extends Pick<ChildOptions, "name" | "module" | "env" | "log" | "holdsKeys"> {
  ports: (keyof Ports)[];
  counters: Counters;
  limits?: Partial<typeof HELPER_LIMITS>;
}

/** Keeps one helper running, from construction until `close`. */
export class Supervisor implements Remote {
  /** The helper that serves, or the error that calls get at once, or null while they wait for a start. */
  private readonly serving = new BehaviorSubject<Child | DeskError | null>(null);
  private readonly limits: typeof HELPER_LIMITS;
  private readonly meter: Meter;
  private child?: Child;
  private timer?: NodeJS.Timeout;
  private problem?: string;
  private closed = false;
  private waiting = 0;
  private restarts = 0;
  private failures = 0;

  constructor(private readonly options: SupervisorOptions) {
    this.limits = { ...HELPER_LIMITS, ...options.limits };
    this.meter = options.counters.meter(`${options.name}_calls`);
    this.start();
  }

  status(): HelperStatus {
    const { name, ports } = this.options;
    const { restarts, problem, child } = this;
    if (problem !== undefined) return { name, ports, state: "down", restarts, problem };
    return { name, ports, pid: child?.pid, state: this.serving.value ? "running" : "starting", restarts };
  }

  async call(member: Member, args: unknown[], signal: AbortSignal): Promise<unknown> {
    this.meter.produced++;
    try {
      const child = this.serving.value ?? (await this.started(signal));
      if (signal.aborted) throw abortError(signal);
      if (child instanceof DeskError) throw child;
      if (child.load >= this.limits.maxCalls) throw this.busy();
      const value = await child.call(member, args, signal);
      this.meter.delivered++;
      return value;
    } catch (error) {
      this.meter.drop(error instanceof DeskError ? error.code : "invalid");
      throw error;
    }
  }

  /** Each subscriber has a subscription of its own in the helper, and in each that replaces it. */
  observe(member: Member): Observable<unknown> {
    return this.serving.pipe(switchMap((child) => (child instanceof Child ? child.observe(member) : EMPTY)));
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    this.problem = "deskwatch is stopping. Call again once it has been started.";
    this.serving.next(new DeskError("interrupted", this.problem, { delivered: "no" }));
    this.child?.end("deskwatch is stopping");
    await this.child?.exited;
  }

  private async started(signal: AbortSignal): Promise<Child | DeskError> {
    if (this.waiting >= this.limits.maxCalls) throw this.busy();
    const late = (): DeskError =>
      new DeskError(
        "interrupted",
        `The ${this.options.name} helper has not started. Try again, or run \`deskwatch doctor\`.`,
        {
          delivered: "no",
        },
      );
    const outcome = this.serving.pipe(
      filter((child) => child !== null),
      timeout({ first: this.limits.deadlineMs, with: () => throwError(late) }),
    );
    this.waiting++;
    return first(outcome, signal).finally(() => this.waiting--);
  }

  private busy(): DeskError {
    const message = `The ${this.options.name} helper has ${this.limits.maxCalls} calls to answer. Try again in a moment.`;
    return new DeskError("busy", message, { delivered: "no" });
  }

  private start(): void {
    const { name, module, env, log, holdsKeys, counters } = this.options;
    let readyAt = Infinity;
    if (!this.serving.value) this.problem = undefined;
    const child: Child = new Child({
      name,
      module,
      env,
      log,
      stderr: counters.meter(`${name}_stderr`),
      holdsKeys,
      startMs: this.limits.startMs,
      deadlineMs: this.limits.deadlineMs,
      cancelMs: this.limits.cancelMs,
      onReady: () => {
        readyAt = performance.now();
        this.problem = undefined;
        log.debug("A helper is ready.", { helper: name, pid: child.pid });
        this.serving.next(child);
      },
      onEnd: (cause, refusal) => {
        if (performance.now() - readyAt >= this.limits.stableMs) this.failures = 0;
        if (!this.closed) this.replace(child, cause, refusal);
      },
    });
    this.child = child;
  }

  private replace(child: Child, cause: string, refusal?: DeskError): void {
    const { name, log } = this.options;
    const problem = refusal?.message ?? `The ${name} helper stopped (${cause}) and is being started again.`;
    if (problem !== this.problem) log.warn(problem, { helper: name });
    this.problem = problem;
    this.serving.next(refusal ?? null);
    const [least, most] = (refusal ? this.limits.retryMs : this.limits.restartMs) as [number, number];
    const pause = Math.min(most, least * 2 ** this.failures++);
    // Never two at once: the old one may still be releasing keys.
    void child.exited.then(() => {
      if (this.closed) return;
      this.timer = setTimeout(() => {
        this.restarts++;
        this.start();
      }, pause);
    });
  }
}
