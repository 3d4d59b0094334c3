/** A helper process: it serves the ports of the adapter whose module URL is its argument. */
import type { Observable } from "rxjs";
import { abortError, DeskError, messageOf } from "../../streams/errors.js";
import type { Log, OpenAdapter } from "../../streams/ports.js";
import { freeMemory } from "./memory.js";
import { sendResult } from "./parts.js";
import { boundedSender, CLOSE_MS, type FromHelper, type Member, type ToHelper, toWire } from "./protocol.js";

type PortTable = Record<string, Record<string, unknown> | undefined>;

/** How to end each call and subscription. */
const running = new Map<number, () => void>();
let ending = false;

const send = boundedSender<FromHelper>(
  (message, done) =>
    process.send?.(message, undefined, undefined, () => {
      done();
      setImmediate(freeMemory);
    }),
  () => void end("The daemon is not reading its messages."),
);

function logAt(level: keyof Log): Log[keyof Log] {
  return (message, fields) => {
    try {
      send({ type: "log", level, message, fields });
    } catch (error) {
      send({ type: "log", level, message, fields: { unsent: messageOf(error) } });
    }
  };
}

/** The daemon answers by closing the channel, so the cause is sure to have arrived before we exit. */
function fail(error: unknown): void {
  send({ type: "failed", error: toWire(error) });
}

async function end(complaint?: string): Promise<void> {
  if (ending) return;
  ending = true;
  if (complaint) console.error(complaint);
  // Not process.exit, which waits for threads that are stuck in native calls.
  setTimeout(() => process.kill(process.pid, "SIGKILL"), CLOSE_MS);
  for (const stop of running.values()) stop();
  await opening.then((adapter) => adapter?.close()).catch((error) => console.error(error));
  process.exit(0);
}

function lookUp(ports: PortTable, { port, name }: Member): unknown {
  const member = ports[port]?.[name];
  if (member !== undefined) return typeof member === "function" ? member.bind(ports[port]) : member;
  throw new DeskError("unsupported", `This desktop's backend has no ${port}.${name}.`, { delivered: "no" });
}

async function call(ports: PortTable, { id, member, args }: ToHelper & { type: "call" }): Promise<void> {
  const controller = new AbortController();
  const { signal } = controller;
  running.set(id, () => controller.abort());
  try {
    const method = lookUp(ports, member) as (...args: unknown[]) => Promise<unknown>;
    await sendResult(await method(...args, signal), {
      part: (part) => new Promise((sent) => send({ type: "part", id, part }, sent)),
      rest: (value, sent) => send({ type: "resolved", id, value }, sent),
    });
  } catch (error) {
    const cancelled = signal.aborted && !(error instanceof DeskError);
    // The calls of a helper that is ending were not cancelled by their callers: its exit fails them.
    if (!ending) send({ type: "rejected", id, error: toWire(cancelled ? abortError(signal) : error) });
  } finally {
    running.delete(id);
  }
}

function subscribe(ports: PortTable, { id, member }: ToHelper & { type: "subscribe" }): void {
  const source = lookUp(ports, member) as Observable<unknown>;
  const subscription = source.subscribe({ next: (value) => send({ type: "next", id, value }), error: fail });
  running.set(id, () => {
    subscription.unsubscribe();
    running.delete(id);
  });
}

async function start(module: string): Promise<{ close(): Promise<void> }> {
  const { open } = (await import(module)) as { open: OpenAdapter<never> };
  const log = { error: logAt("error"), warn: logAt("warn"), info: logAt("info"), debug: logAt("debug") };
  const adapter = await open({ log, fail });
  process.on("message", (message: ToHelper) => {
    if (ending) return;
    if (message.type === "call") void call(adapter.ports, message);
    else if (message.type === "subscribe") subscribe(adapter.ports, message);
    else running.get(message.id)?.();
  });
  send({ type: "ready" });
  return adapter;
}

// Ctrl+C reaches the whole process group, and the daemon still needs us to release its keys.
process.on("SIGINT", () => {});
for (const event of ["disconnect", "SIGTERM", "SIGHUP"]) process.on(event, () => void end());
process.on("uncaughtException", fail);
process.stderr.on("error", () => {});

const opening = start(process.argv[2] as string).catch(fail);
if (!process.connected) void end();
