import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Log } from "../../../streams/ports.js";
import { C } from "./declarations.js";
import type { HandlerCall } from "./handler-thread.js";

/** Microsoft asks that one thread add and remove all handlers, and the pool has many. It takes one call at a time. */
export class Registrar {
  /** It starts with the first call, since a window that is read by messages needs none. */
  private thread: Worker | undefined;
  private ended = false;

  constructor(private readonly log: Log) {}

  async call(call: HandlerCall): Promise<number> {
    if (this.ended) return C.E_FAIL;
    this.thread ??= new Worker(new URL("./handler-thread.js", import.meta.url));
    this.thread.postMessage(call);
    try {
      return (await once(this.thread, "message"))[0];
    } catch (error) {
      this.log.warn("The thread for UI Automation's handlers failed", { error: String(error) });
      this.thread = undefined;
      return C.E_FAIL;
    }
  }

  /** No call may be under way. */
  async close(): Promise<void> {
    this.ended = true;
    await this.thread?.terminate();
  }

  get isStarted(): boolean {
    return this.thread !== undefined;
  }
}
