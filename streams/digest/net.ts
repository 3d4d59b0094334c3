/** Sums up a part of the journal for a reader: what is different now, and since when. */
import { sameRect } from "../geometry.js";
import { type Event, type Window, windowOf } from "../model.js";
import { NetChanges } from "./net-changes.js";
import { groupBy, isTick, type Slot, TICK_GAP_MS, TICKS, type UiEvent, wording } from "./slots.js";
import type { Stretch } from "./told.js";

/** `ticks`: it stands for so many changes of something that changes all the time, and has the latest. */
export type NetEvent = Event & { ticks?: number };

type Of<K extends Event["kind"]> = Extract<Event, { kind: K }>;

export interface Period {
  events: readonly Event[];
  /** What the journal has from before, which tells how things stood. */
  earlier: readonly Event[];
  /** Of both. */
  slots: Map<string, Slot>;
  /** What the reader's own actions have reported. */
  stretches: readonly Stretch[];
  /** Whether the reader has heard of a window that opened in some other way, such as by acting on it. */
  knows(opened: Of<"window">): boolean;
}

const ofKind = <K extends Event["kind"]>(events: readonly Event[], kind: K): Of<K>[] =>
  events.filter((event): event is Of<K> => event.kind === kind);

function stretchOf(event: Event, { stretches }: Period): Stretch | undefined {
  const desktop = windowOf(event)?.desktop;
  return stretches.find((each) => each.from < event.seq && event.seq <= each.to && each.desktop === desktop);
}

function netUi(period: Period): NetEvent[] {
  const { events, slots } = period;
  const closings = ofKind(events, "window").filter(({ op }) => op === "closed");
  const closedAt = new Map(closings.map(({ window, seq }) => [window.id, seq]));
  const live = ofKind(events, "ui").filter(({ window, seq }) => seq > (closedAt.get(window.id) ?? 0));
  const net = new NetChanges();
  const untold = new Set<UiEvent>();
  for (const own of groupBy(live, ({ window }) => window.desktop).values()) {
    for (const [stretch, run] of groupBy(own, (event) => stretchOf(event, period) ?? event)) {
      const told = "seq" in stretch ? undefined : new NetChanges();
      for (const event of run) (told ?? net).add(event);
      if (told) net.subtract(told);
      else untold.add(stretch as UiEvent);
    }
  }

  const ticking = new Set([...new Set(slots.values())].filter((slot) => isTick(slot)));
  const isFolded = ({ change }: ReturnType<NetChanges["list"]>[number]): boolean =>
    ticking.has(slots.get(change.ref) as Slot) && !change.was?.states;
  const listed = net.list().filter((each) => !isFolded(each));
  const byEvent = groupBy(listed, ({ event }) => event);
  const plain = [...untold].flatMap((event) => {
    const changes = byEvent.get(event)?.map(({ change }) => change) ?? [];
    return changes.length > 0 || event.omitted ? [{ ...event, changes }] : [];
  });
  const ticks = [...ticking].flatMap((slot) =>
    slot.filter(({ event }) => untold.has(event)).map((step) => ({ step, slot })),
  );
  const folded = [...groupBy(ticks, ({ step }) => step.event.window.id).values()].map((own) => {
    const { event } = own.reduce((a, b) => (b.step.event.seq > a.step.event.seq ? b : a)).step;
    const changes = [...new Set(own.map(({ slot }) => slot))].flatMap((slot) => slot.at(-1)?.change ?? []);
    const { omitted: _, ...rest } = event;
    return { ...rest, changes, ticks: own.length };
  });
  return [...plain, ...folded];
}

const looksSame = (a: Window, b: Window): boolean =>
  a.title === b.title && a.minimized === b.minimized && sameRect(a.rect, b.rect);

function netWindows(period: Period): NetEvent[] {
  const byId = (events: readonly Event[]): Map<string, Of<"window">[]> =>
    groupBy(ofKind(events, "window"), ({ window }) => window.id);
  const earlier = byId(period.earlier);
  return [...byId(period.events)].flatMap(([id, all]): NetEvent[] => {
    const last = all.at(-1) as Of<"window">;
    const untold = all.filter((event) => !stretchOf(event, period));
    const opened = untold.findLast(({ op }) => op === "opened");
    if (last.op === "closed")
      return (opened && opened === all[0] && !period.knows(opened)) || !untold.includes(last) ? [] : [last];
    if (opened) return [{ ...opened, window: last.window }];
    const known = all.findLast((event) => !untold.includes(event)) ?? earlier.get(id)?.at(-1);
    if (known && looksSame(known.window, last.window)) return [];
    const run = [...(earlier.get(id) ?? []), ...all].slice(-TICKS);
    const counts = isRun(
      run,
      ({ window }) => `${wording(window.title)} ${JSON.stringify([window.rect, window.minimized])}`,
    );
    return [counts ? { ...last, ticks: untold.length } : last];
  });
}

/** Whether the last of these follow each other closely, and have the same key. */
function isRun<E extends Event>(events: readonly E[], key: (event: E) => string): boolean {
  const run = events.slice(-TICKS);
  const follows = (event: E, at: number): boolean => {
    const previous = run[at - 1] ?? event;
    return key(event) === key(previous) && Date.parse(event.at) - Date.parse(previous.at) <= TICK_GAP_MS;
  };
  return run.length === TICKS && run.every(follows);
}

function netFocus(period: Period): Event[] {
  const byDesktop = groupBy(ofKind(period.events, "focus"), ({ window }) => window.desktop);
  return [...byDesktop].flatMap(([desktop, all]) => {
    const last = all.at(-1) as Of<"focus">;
    const known =
      all.findLast((event) => stretchOf(event, period)) ??
      ofKind(period.earlier, "focus").findLast(({ window }) => window.desktop === desktop);
    const isBack = known?.window.id === last.window.id && (!last.element || last.element.ref === known.element?.ref);
    return isBack ? [] : [last];
  });
}

/** Each one, except that a live region which counts gives only its latest. Notifications never tick. */
export function netAnnouncements({ events, earlier }: Pick<Period, "events" | "earlier">): NetEvent[] {
  const keyOf = ({ window, text, seq }: Of<"announcement">): string =>
    window ? `${window.id} ${wording(text)}` : `${seq}`;
  const before = groupBy(ofKind(earlier, "announcement"), keyOf);
  return [...groupBy(ofKind(events, "announcement"), keyOf)].flatMap(([key, all]): NetEvent[] => {
    const run = [...(before.get(key) ?? []), ...all].slice(-TICKS);
    const counts = isRun(run, keyOf) && new Set(run.map(({ text }) => text)).size > 1;
    return counts ? [{ ...(all.at(-1) as Event), ticks: all.length }] : all;
  });
}

/** Jobs come and go. What lasts is a pause, and where the person is. */
function netActivity({ events, earlier }: Period): Event[] {
  let previous = ofKind(earlier, "activity").at(-1);
  return ofKind(events, "activity").filter((event) => {
    const was = previous;
    previous = event;
    if (!was) return event.state === "idle" || event.state === "paused";
    // Nobody listens for the person between two commands from a shell, so a job may begin without knowing of them.
    const hasMoved = !!was.person && !!event.person && event.person !== was.person;
    return hasMoved || (event.state === "paused") !== (was.state === "paused");
  });
}

/** In the journal's order. With `jobs`, every activity event is kept. */
export function netEvents(period: Period, { jobs = false } = {}): NetEvent[] {
  return [
    ...netWindows(period),
    ...netUi(period),
    ...netFocus(period),
    ...netAnnouncements(period),
    ...(jobs ? ofKind(period.events, "activity") : netActivity(period)),
    ...ofKind(period.events, "mimo"),
    ...ofKind(period.events, "rule"),
  ].sort((a, b) => a.seq - b.seq);
}
