import { type Observable, Subject, type TimestampProvider } from "rxjs";
import type { Counters, Meter } from "./counters.js";
import { durationText, parseDuration } from "./duration.js";
import { DeskError } from "./errors.js";
import { type Event, type EventBody, KINDS, type Kind } from "./model.js";
import { quote } from "./text.js";

/** The bounds of each kind's ring. `bytes` counts the UTF-16 units of an event's JSON. */
export interface RingLimits {
  count: number;
  bytes: number;
  ageMs: number;
}

export const RING_LIMITS: RingLimits = { count: 2000, bytes: 4 * 2 ** 20, ageMs: 30 * 60_000 };

/** No daemon gave this cursor, so reading starts at the first event. */
export const FROM_THE_START = ["start", ...KINDS.map(() => "0")].join(".");

export const isCursor = (text: string): boolean => /^[a-z0-9]+(\.[a-z0-9]{1,10}){5,}$/.test(text);

export interface JournalQuery {
  since: string;
  kinds?: readonly Kind[];
  accept?(event: Event): boolean;
  maxEvents: number;
  /** A page ends before the event that would take it past this size, but holds at least one. */
  maxBytes?: number;
}

export interface JournalPage {
  events: Event[];
  cursor: string;
  more: boolean;
  /** Events of the kinds asked for that fell off before they were read. */
  lost: number;
  /** The cursor came from an earlier daemon, so the page starts with this one's first event. */
  reset: boolean;
}

interface Entry {
  event: Event;
  bytes: number;
  time: number;
}

interface Ring {
  kind: Kind;
  entries: Entry[];
  evicted: number;
  /** The time of the last event that fell off. */
  evictedAt?: number;
  bytes: number;
  meter: Meter;
}

/**
 * The recent past, in memory. Each kind has its own ring, so a flood of one can't push out another; all share one
 * sequence. A cursor holds how many events of each kind lie before it, which makes `lost` exact.
 */
export class Journal {
  private readonly appended = new Subject<Event>();
  readonly events$: Observable<Event> = this.appended.asObservable();
  private readonly rings: Ring[];
  /** The newest event's number. */
  seq = 0;
  readonly startedAt: number;

  /** `epoch` (lower-case letters and digits) tells this daemon's cursors from any other's. */
  constructor(
    private readonly epoch: string,
    private readonly clock: TimestampProvider,
    counters: Counters,
    private readonly limits: RingLimits = RING_LIMITS,
  ) {
    this.rings = KINDS.map((kind) => ({ kind, entries: [], evicted: 0, bytes: 0, meter: counters.meter(kind) }));
    this.startedAt = clock.now();
  }

  /** The time of day, as the events have it. */
  now(): number {
    return this.clock.now();
  }

  /** The place after the newest event. */
  get cursor(): string {
    return this.encode(this.rings.map((ring) => ring.evicted + ring.entries.length));
  }

  append(body: EventBody & Pick<Event, "cause">): Event {
    const time = this.clock.now();
    const event: Event = { seq: ++this.seq, at: new Date(time).toISOString(), ...body };
    const ring = this.rings[KINDS.indexOf(body.kind)] as Ring;
    const bytes = JSON.stringify(event).length;
    ring.entries.push({ event, bytes, time });
    ring.bytes += bytes;
    ring.meter.produced++;
    ring.meter.delivered++;
    this.trim(ring);
    this.appended.next(event);
    return event;
  }

  read({ since, kinds = KINDS, accept, maxEvents, maxBytes = Infinity }: JournalQuery): JournalPage {
    const counts = this.decode(since);
    let lost = 0;
    const unread = this.rings.flatMap((ring, at) => {
      this.trim(ring);
      const skip = (counts?.[at] ?? 0) - ring.evicted;
      if (skip < 0 && kinds.includes(ring.kind)) lost -= skip;
      return ring.entries.slice(Math.max(0, skip));
    });
    unread.sort((a, b) => a.event.seq - b.event.seq);

    const events: Event[] = [];
    let bytes = 0;
    const next = unread.findIndex((entry) => {
      if (!kinds.includes(entry.event.kind) || accept?.(entry.event) === false) return false;
      bytes += entry.bytes;
      if (events.length >= maxEvents || (events.length > 0 && bytes > maxBytes)) return true;
      events.push(entry.event);
      return false;
    });
    const left = next < 0 ? [] : unread.slice(next);
    const place = this.rings.map(
      (ring) => ring.evicted + ring.entries.length - left.filter(({ event }) => event.kind === ring.kind).length,
    );
    return { events, cursor: this.encode(place), more: next >= 0, lost, reset: counts === null };
  }

  /**
   * The cursor for `since`, which is one already or a duration. A time of which events of these kinds have fallen off is
   * refused. `isCut`: it begins before the daemon did.
   */
  locate(since: string, kinds: readonly Kind[]): { cursor: string; isCut: boolean } {
    if (isCursor(since)) {
      this.decode(since);
      return { cursor: since, isCut: false };
    }
    const now = this.clock.now();
    const from = now - parseDuration(since, "the cursor of an earlier result");
    for (const ring of this.rings) this.trim(ring);
    const reach = Math.max(
      ...this.rings.map(({ kind, evictedAt }) => (kinds.includes(kind) && evictedAt) || -Infinity),
    );
    if (from <= reach) {
      const span = durationText(Math.min(now - reach, this.limits.ageMs));
      const bounds = `It keeps ${durationText(this.limits.ageMs)}, or ${this.limits.count} events of a kind`;
      throw new DeskError("invalid", `The journal reaches back only ${span}. ${bounds}. Pass a shorter duration.`);
    }
    const counts = this.rings.map(({ evicted, entries }) => evicted + entries.filter(({ time }) => time < from).length);
    return { cursor: this.encode(counts), isCut: from < this.startedAt };
  }

  /** All that it has of these kinds, oldest first. */
  all(kinds: readonly Kind[]): Event[] {
    return this.recent(kinds, Infinity, Infinity);
  }

  /** The number of the last event before a cursor. Null for another daemon's. */
  seqAt(cursor: string): number | null {
    return this.decode(cursor)?.reduce((sum, count) => sum + count) ?? null;
  }

  /** The newest events that fit both bounds, oldest first. */
  recent(kinds: readonly Kind[], maxEvents: number, maxBytes: number): Event[] {
    const rings = this.rings.filter(({ kind }) => kinds.includes(kind));
    for (const ring of rings) this.trim(ring);
    const newest = rings.flatMap(({ entries }) => entries.slice(-maxEvents)).sort((a, b) => b.event.seq - a.event.seq);
    let bytes = 0;
    const fitting = newest.slice(0, maxEvents).filter((entry) => {
      bytes += entry.bytes;
      return bytes <= maxBytes;
    });
    return fitting.map(({ event }) => event).reverse();
  }

  /** Age is checked on use, so that an idle journal needs no timer. */
  private trim(ring: Ring): void {
    const { count, bytes, ageMs } = this.limits;
    const oldest = this.clock.now() - ageMs;
    for (let first = ring.entries[0]; first; first = ring.entries[0]) {
      if (ring.entries.length <= count && ring.bytes <= bytes && first.time >= oldest) return;
      ring.entries.shift();
      ring.bytes -= first.bytes;
      ring.evicted++;
      ring.evictedAt = first.time;
      ring.meter.delivered--;
      ring.meter.drop("evicted");
    }
  }

  private encode(counts: number[]): string {
    return [this.epoch, ...counts.map((count) => count.toString(36))].join(".");
  }

  /** Gives the numbers in a cursor, or null if it is another daemon's. */
  private decode(cursor: string): number[] | null {
    const [epoch, ...parts] = cursor.split(".");
    const counts = parts.map((part) => Number.parseInt(part, 36));
    const wellFormed = isCursor(cursor);
    if (wellFormed && epoch !== this.epoch) return null;
    if (wellFormed && this.rings.every((ring, at) => (counts[at] ?? 0) <= ring.evicted + ring.entries.length)) {
      return counts;
    }
    throw new DeskError("invalid", `${quote(cursor, 60)} is not a cursor. Pass the cursor of an earlier result.`);
  }
}
