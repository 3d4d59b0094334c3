/** One client's tasks. The SDK's own store can neither list them, wait for one nor drop one early. */
import { randomUUID } from "node:crypto";
import { type CallToolResult, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { CreateTaskParams, DetailedTask, Task, TaskStore } from "@modelcontextprotocol/server/ext/tasks";
import { AsyncSubject, type Observable, type Subscription, timer } from "rxjs";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import type { Connection } from "./connection.js";

export const WORKING_TASKS = 16;
/** Those that have ended count too. The oldest of them gives way. */
export const KEPT_TASKS = 64;
/** A task is kept for this long after the latest time at which it can end. */
export const KEEP_MS = 3_600_000;
/** A client is asked to poll after a tenth of the task's age, within these bounds. */
const POLL_MS = { least: 250, most: 5000 };

interface Entry {
  /** Times are by the journal's clock, which tells the time of day. */
  createdAt: number;
  ttlMs: number;
  /** When it ended, and with what, unless it was cancelled. */
  end?: { at: number; result?: CallToolResult };
  /** Whether the meter has it as delivered or dropped. */
  isCounted: boolean;
  work: AbortController;
  ended: AsyncSubject<true>;
  expiry: Subscription;
}

/** By the signal that stands for a client, which the requests without a connection share. */
const stores = new WeakMap<AbortSignal, Tasks>();

export class Tasks implements TaskStore {
  private readonly entries = new Map<string, Entry>();

  private constructor(private readonly core: Connection["core"]) {}

  /** The client's tasks, which no other client knows, and which end with it. */
  static of({ core, session: { ended } }: Connection): Tasks {
    const known = stores.get(ended);
    if (known) return known;
    const tasks = new Tasks(core);
    stores.set(ended, tasks);
    ended.addEventListener("abort", () => {
      for (const id of tasks.entries.keys()) tasks.forget(id, "client_left");
    });
    return tasks;
  }

  /** Throws `busy`. `start` must follow. */
  async create({ ttlMs }: Pick<CreateTaskParams, "ttlMs">): Promise<Task> {
    const { clock, journal, counters } = this.core;
    const ended = [...this.entries].filter(([, { end }]) => end);
    if (this.entries.size - ended.length >= WORKING_TASKS)
      throw new DeskError("busy", `This connection has ${WORKING_TASKS} tasks at work. Cancel one, or add a rule.`);
    const [oldest] = ended.find(([, { isCounted }]) => isCounted) ?? ended[0] ?? [];
    if (oldest && this.entries.size >= KEPT_TASKS) this.forget(oldest, "evicted");
    const id = randomUUID();
    const lifeMs = ttlMs ?? KEEP_MS;
    counters.meter("tasks").produced++;
    this.entries.set(id, {
      createdAt: journal.now(),
      ttlMs: lifeMs,
      isCounted: false,
      work: new AbortController(),
      ended: new AsyncSubject(),
      expiry: timer(lifeMs, clock).subscribe(() => this.forget(id, "expired")),
    });
    return this.describe(id);
  }

  /** `work` must not reject. */
  start(id: string, work: (signal: AbortSignal) => Promise<CallToolResult>): void {
    const entry = this.find(id);
    void work(entry.work.signal).then((result) => this.end(entry, result));
  }

  /** The task with its result, which from now on counts as delivered. */
  async get(id: string): Promise<DetailedTask> {
    const entry = this.find(id);
    if (entry.end?.result && !entry.isCounted) {
      entry.isCounted = true;
      this.core.counters.meter("tasks").delivered++;
    }
    return this.describe(id);
  }

  /** No task asks for input. */
  async update(id: string): Promise<boolean> {
    return !!this.find(id);
  }

  async cancel(id: string): Promise<boolean> {
    const entry = this.find(id);
    if (!entry.end) this.giveUp(entry, "cancelled");
    return true;
  }

  list(): DetailedTask[] {
    return [...this.entries.keys()].map((id) => this.describe(id));
  }

  /** Emits once it has ended, in whatever way. */
  ended$(id: string): Observable<unknown> {
    return this.find(id).ended;
  }

  describe(id: string): DetailedTask {
    const { createdAt, ttlMs, end } = this.find(id);
    const dateOf = (at: number): string => new Date(at).toISOString();
    const ageMs = this.core.journal.now() - createdAt;
    const pollIntervalMs = Math.min(POLL_MS.most, Math.max(POLL_MS.least, Math.round(ageMs / 10)));
    const times = { createdAt: dateOf(createdAt), lastUpdatedAt: dateOf(end?.at ?? createdAt), ttlMs, pollIntervalMs };
    if (end?.result) return { taskId: id, status: "completed", ...times, result: end.result };
    return { taskId: id, status: end ? "cancelled" : "working", ...times };
  }

  private find(id: string): Entry {
    const entry = this.entries.get(id);
    if (entry) return entry;
    const why = "A task ends with its connection or its daemon, and is forgotten after its ttl";
    const message = `This connection has no task ${quote(id, 60)}. ${why}. Call the tool again.`;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message.toWellFormed());
  }

  private end(entry: Entry, result?: CallToolResult): void {
    entry.end ??= { at: this.core.journal.now(), result };
    entry.ended.next(true);
    entry.ended.complete();
  }

  private giveUp(entry: Entry, reason: string): void {
    if (!entry.isCounted) this.core.counters.meter("tasks").drop(reason);
    entry.isCounted = true;
    this.end(entry);
    entry.work.abort();
  }

  private forget(id: string, reason: string): void {
    const entry = this.find(id);
    this.giveUp(entry, reason);
    entry.expiry.unsubscribe();
    this.entries.delete(id);
  }
}
