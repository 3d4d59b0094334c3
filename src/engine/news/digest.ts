/** A page of the journal as a reader wants it: the net change, and what flashed by. */
import { type Flash, flashesIn } from "../../../streams/digest/flashes.js";
import { type NetEvent, netEvents, type Period } from "../../../streams/digest/net.js";
import { followSlots } from "../../../streams/digest/slots.js";
import { Told } from "../../../streams/digest/told.js";
import type { Event } from "../../../streams/model.js";
import { eventLines } from "../render/events.js";
import { latestFlashes, lookBack } from "./flashed.js";

/** Flashes in one `watch`. The others are counted. */
const MAX_FLASHES = 20;

export interface Digest {
  events: NetEvent[];
  flashed: Flash[];
  omitted: number;
}

export interface DigestOptions {
  /** The journal's events from before the page, with the same filters. */
  earlier: readonly Event[];
  /** What is not to be repeated. */
  told?: Told;
  /** Keeps every activity event. */
  jobs: boolean;
}

export function digest(page: readonly Event[], { earlier, told = new Told(), jobs }: DigestOptions): Digest {
  const [first] = page;
  if (!first) return { events: [], flashed: [], omitted: 0 };
  const recent = [...lookBack(earlier, first), ...page];
  const slots = followSlots(recent);
  const stretches = told.stretches.filter(({ to }) => to >= first.seq);
  const knows: Period["knows"] = ({ window, seq }) => told.has(window.id, seq);
  const events = netEvents({ events: page, earlier, slots, stretches, knows }, { jobs }).filter(
    (event) => eventLines(event).length > 0 && !told.hasHad(event),
  );
  // Of a message that was there before the page, the net change has the removal.
  const here = new Told();
  here.note(events, first.seq - 1);
  const fresh = flashesIn(recent, slots).filter(
    (each) => each.end.seq >= first.seq && !told.knows(each) && !here.knows(each),
  );
  return {
    events,
    ...latestFlashes(
      fresh.map(({ flash }) => flash),
      MAX_FLASHES,
    ),
  };
}
