import { Observable, type OperatorFunction, type SchedulerLike, Subject, switchMap, takeUntil, timer } from "rxjs";
import { DeskError, messageOf } from "../errors.js";
import { isControl, type LossReason, type MimoEvent, type MimoSignal } from "./signals.js";

/** Losses of further types are counted as `other`. */
const LOST_TYPES = 32;
/** Control events that a collection which makes room may hold beyond its limit. */
const SPARE_EVENTS = 32;

export type StopReason =
  | "timeout"
  | "max_events"
  | "max_bytes"
  | "closed"
  | "eof"
  /** The stream was silent for too long. This is not MiMo's `idle` event. */
  | "idle"
  | "idle_no_events"
  | "reader_error"
  | "turn_ended"
  | "permission"
  | "not_accepted"
  | "escape";

export interface CollectOptions<Item> {
  clock: SchedulerLike;
  /** From subscription, so the time to connect is part of it. */
  timeoutMs: number;
  silenceMs: number;
  maxEvents: number;
  /** It stops with the item that reaches this size, in UTF-16 units of JSON. */
  maxBytes: number;
  /** Collect pings too, as events of the type `ping`. */
  pings: boolean;
  stopOnClosed: boolean;
  /** At `maxEvents` or `maxBytes` it goes on, and the oldest that is no control event gives way. */
  makesRoom?: boolean;
  /** Gives a reason, if the collection is to stop with this event. */
  endsWith?(event: MimoEvent): StopReason | undefined;
  stop$?: Observable<StopReason>;
  /** What is kept of an event that came `ms` after the start. */
  keep(event: MimoEvent, ms: number): Item;
}

export interface Collection<Item> {
  items: Item[];
  reason: StopReason;
  /** Why the stream broke. */
  error?: string;
  elapsedMs: number;
  pings: number;
  /** Always `items.length + conflated + lost`. */
  received: number;
  /** Repeats of `busy`, and each `text-partial` that a later one replaced. */
  conflated: number;
  conflatedByType: Map<string, number>;
  lost: number;
  lostByType: Map<string, number>;
  lossReasons: Set<LossReason | "overflow">;
  lostControl: boolean;
}

interface Held<Item> {
  type: string;
  item: Item;
  bytes: number;
}

/** Gathers a stream until the first bound, then emits once. It fails only if the stream never opened. */
export function collect<Item>(options: CollectOptions<Item>): OperatorFunction<MimoSignal, Collection<Item>> {
  const { clock } = options;
  return (source) =>
    new Observable((subscriber) => {
      const start = clock.now();
      const held = new Set<Held<Item>>();
      const conflatedByType = new Map<string, number>();
      const lostByType = new Map<string, number>();
      const lossReasons = new Set<LossReason | "overflow">();
      const tally = { pings: 0, received: 0, conflated: 0, lost: 0, lostControl: false };
      const heard = new Subject<void>();
      let opened = false;
      let closed = false;
      let bytes = 0;
      // Both since the last control event, so that each turn keeps its start and its last words.
      let busy = false;
      let partial: Held<Item> | undefined;

      const stop = (reason: StopReason, error?: unknown): void => {
        if (!opened) {
          const silent = new DeskError(
            "unresponsive",
            "MiMo did not answer in time. Check that it runs, then try again.",
          );
          subscriber.error(error ?? silent);
          return;
        }
        const ending = error === undefined ? { reason } : { reason, error: messageOf(error) };
        const items = [...held].map(({ item }) => item);
        const counts = { ...tally, conflatedByType, lostByType, lossReasons };
        subscriber.next({ items, ...ending, elapsedMs: clock.now() - start, ...counts });
        subscriber.complete();
      };
      const lose = (type: string, why: LossReason | "overflow"): void => {
        const name = lostByType.has(type) || lostByType.size < LOST_TYPES ? type : "other";
        lostByType.set(name, (lostByType.get(name) ?? 0) + 1);
        lossReasons.add(why);
        tally.lost++;
        tally.lostControl ||= isControl(type);
      };
      const conflate = (type: string): void => {
        conflatedByType.set(type, (conflatedByType.get(type) ?? 0) + 1);
        tally.conflated++;
      };
      const remove = (entry: Held<Item> | undefined): boolean => {
        if (!entry || !held.delete(entry)) return false;
        bytes -= entry.bytes;
        return true;
      };
      const makeRoom = (): void => {
        for (const entry of held) {
          if (held.size <= options.maxEvents && bytes <= options.maxBytes) return;
          if (!isControl(entry.type) && remove(entry)) lose(entry.type, "overflow");
        }
      };
      const hold = (event: MimoEvent): void => {
        const { type } = event;
        const item = options.keep(event, clock.now() - start - (event.agoMs ?? 0));
        const entry = { type, item, bytes: JSON.stringify(item).length };
        if (type === "text-partial" && remove(partial)) conflate(type);
        held.add(entry);
        bytes += entry.bytes;
        if (type === "text-partial") partial = entry;
        else if (type === "busy") busy = true;
        else if (isControl(type)) [busy, partial] = [false, undefined];
        if (options.makesRoom) makeRoom();
      };
      const add = (event: MimoEvent): void => {
        tally.received++;
        if (event.type === "busy" && busy) conflate(event.type);
        else hold(event);
        closed ||= event.type === "closed" && event.agoMs === undefined;
        const reason = options.endsWith?.(event);
        if (reason) stop(reason);
        else if (closed && options.stopOnClosed) stop("closed");
        else if (held.size >= options.maxEvents + (options.makesRoom ? SPARE_EVENTS : 0)) stop("max_events");
        else if (bytes >= options.maxBytes && !options.makesRoom) stop("max_bytes");
      };
      const next = (signal: MimoSignal): void => {
        if (subscriber.closed) return;
        heard.next();
        if (signal.kind === "open") opened = true;
        else if (signal.kind === "event") add(signal);
        else if (signal.kind === "lost") {
          tally.received++;
          lose(signal.type, signal.why);
        } else {
          tally.pings++;
          if (options.pings) add({ kind: "event", type: "ping", data: undefined });
        }
      };

      const silence = heard.pipe(switchMap(() => timer(options.silenceMs, clock)));
      subscriber.add(timer(options.timeoutMs, clock).subscribe(() => stop("timeout")));
      subscriber.add(silence.subscribe(() => stop(held.size > 0 ? "idle" : "idle_no_events")));
      subscriber.add(options.stop$?.subscribe(stop));
      // Also a source that emits while it is being subscribed to is let go at the stop.
      const stopped = new Subject<void>();
      subscriber.add(() => stopped.next());
      return source.pipe(takeUntil(stopped)).subscribe({
        next,
        error: (error) => (closed ? stop("closed") : stop("reader_error", error)),
        complete: () => stop(closed ? "closed" : "eof"),
      });
    });
}
