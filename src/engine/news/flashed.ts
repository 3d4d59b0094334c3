/** What came and went since a connection's last answer, for its next one. */
import { FLASH_MS, type Flash, flashesIn } from "../../../streams/digest/flashes.js";
import { netAnnouncements } from "../../../streams/digest/net.js";
import { followSlots } from "../../../streams/digest/slots.js";
import { type Event, windowOf } from "../../../streams/model.js";
import type { Call } from "../call/call.js";
import { ignoresEvent } from "../windows/look.js";

/** In an action's answer. `watch` has the others. */
const MAX_FLASHED = 5;

export type Flashed = Flash | (Event & { kind: "announcement" });

export interface Missed {
  flashed: Flashed[];
  omitted: number;
}

/** The events that came so shortly before `first` that a flash or a run of ticks may have begun in them. */
export function lookBack(earlier: readonly Event[], first: Event): Event[] {
  const from = new Date(Date.parse(first.at) - FLASH_MS).toISOString();
  return earlier.filter(({ at }) => at >= from);
}

/** The last `max` different ones, in order. */
export function latestFlashes<T extends Flashed>(all: T[], max: number): { flashed: T[]; omitted: number } {
  const different = [...new Map(all.map((each) => [`${each.window?.title} ${each.text}`, each])).values()];
  const flashed = different.sort((a, b) => a.seq - b.seq).slice(-max);
  return { flashed, omitted: different.length - flashed.length };
}

/** Desktop notifications, and the messages of the programs in `pids`, that no answer has had since the event `after`. */
export function missedSince(call: Call, after: number, pids: ReadonlySet<number | undefined>): Missed {
  const { told } = call.session;
  const concerns = (event: Event): boolean => {
    const window = windowOf(event);
    return (!window || pids.has(window.pid)) && !ignoresEvent(call, event);
  };
  const all = call.core.journal.all(["ui", "window", "announcement"]);
  const events = all.filter((event) => event.seq > after && concerns(event));
  const [first] = events;
  if (!first) return { flashed: [], omitted: 0 };
  const earlier = lookBack(all, first).filter((event) => event.seq <= after && concerns(event));
  const recent = [...earlier, ...events];
  const flashes = flashesIn(recent, followSlots(recent)).filter((each) => each.end.seq > after && !told.knows(each));
  const spoken = netAnnouncements({ events, earlier }).flatMap((event) =>
    event.kind === "announcement" && !event.ticks && !told.has(event.text, event.seq) ? [event] : [],
  );
  return latestFlashes<Flashed>([...flashes.map(({ flash }) => flash), ...spoken], MAX_FLASHED);
}
