import { defer, groupBy, mergeMap, type Observable, type OperatorFunction, type SchedulerLike } from "rxjs";
import { conflateStates } from "./conflate-states.js";
import type { Meter } from "./counters.js";
import { type Difference, diff } from "./mirror/diff.js";
import type { Commit, Mirror } from "./mirror/mirror.js";
import { focusIn, withheld } from "./mirror/view.js";
import type { Change, EventBody, Window } from "./model.js";
import { completedSince } from "./output.js";

/** An element that keeps changing (a progress bar, a clock) is reported this often at most. */
const FLOOD_MS = 250;
/** A longer diff is split over several events. */
const CHANGES_PER_EVENT = 500;
/** Focused fields remembered per window. Past that, all its fields are treated as typed in. */
const MAX_TOUCHED = 1000;

export interface UiOptions {
  clock: SchedulerLike;
  meter: Meter;
  describe(mirror: Mirror): Window;
  /** Whether a mirror's first tree is news: its window has just opened. */
  isNew(mirror: Mirror): boolean;
  /** Tells at once what is held back of floods. */
  flush$: Observable<unknown>;
}

/** A window that opened is reported by what it shows, up to one event's worth. */
export function contentEvent(window: Window, differences: Difference[]): EventBody & { kind: "ui" } {
  const shown = differences.filter(({ view }) => !view.states.includes("offscreen"));
  const changes = (differences.length > CHANGES_PER_EVENT ? shown : differences)
    .slice(0, CHANGES_PER_EVENT)
    .map(({ change }) => change);
  const omitted = differences.length - changes.length;
  return { kind: "ui", window, changes, ...(omitted > 0 && { omitted }) };
}

/**
 * The journal is no keylogger. A field's text is given only where the person can't have typed it: we saw it change,
 * and neither then nor ever before did it have the focus. In every other case its length stands in. What OCR read is
 * left out, since pixels don't tell a field from a label. Of a terminal it gives the lines that have been completed.
 */
function withholdingTypedText(): (commit: Commit) => Difference[] {
  const touched = new Set<string>();
  return ({ before, after, differences, seenAtOnce }) => {
    const [focusBefore, focusAfter] = [before && focusIn(before), focusIn(after)];
    const steady = seenAtOnce && focusBefore?.ref === focusAfter?.ref && touched.size < MAX_TOUCHED;
    return differences
      .filter(({ view }) => !view.ocr)
      .map(({ change, view, old }) => {
        if (!view.editable) return { change, view };
        if (old?.output && view.output)
          return { view, change: { ...withheld(change), ...completedSince(old.output, view.output) } };
        const unseen = change.op === "added" ? !!view.value : !steady;
        if ((unseen || view.holdsFocus) && touched.size < MAX_TOUCHED) touched.add(view.ref);
        const setByApplication =
          steady && change.was?.length !== undefined && !change.was.states && !touched.has(view.ref);
        return { view, change: setByApplication ? change : withheld(change) };
      });
  };
}

function eventsOfOneWindow(commits: Observable<Commit>, options: UiOptions): Observable<EventBody> {
  const { clock, meter, describe, isNew, flush$ } = options;
  const withholdTypedText = withholdingTypedText();
  let hot = new Map<string, number>();
  const isNews = ({ differences }: Commit): boolean => {
    const now = clock.now();
    hot = new Map([...hot].filter(([, at]) => at > now - FLOOD_MS));
    const news = differences.some(({ change }) => change.op !== "changed" || !hot.has(change.ref));
    for (const { change } of differences) if (change.op === "changed") hot.set(change.ref, now);
    return news;
  };
  const merge = (held: Commit, next: Commit): Commit => ({
    ...next,
    before: held.before,
    differences: diff(held.before, next.after),
    seenAtOnce: held.seenAtOnce && next.seenAtOnce && focusIn(held.after)?.ref === focusIn(next.after)?.ref,
  });
  return commits.pipe(
    conflateStates({ ms: FLOOD_MS, clock, isNews, merge, flush$, meter }),
    mergeMap((commit): EventBody[] => {
      const differences = withholdTypedText(commit);
      const window = describe(commit.mirror);
      if (!commit.before)
        return isNew(commit.mirror) && differences.length > 0 ? [contentEvent(window, differences)] : [];
      const changes: Change[] = differences.map(({ change }) => change);
      return Array.from({ length: Math.ceil(changes.length / CHANGES_PER_EVENT) }, (_, page) => ({
        kind: "ui",
        window,
        changes: changes.slice(page * CHANGES_PER_EVENT, (page + 1) * CHANGES_PER_EVENT),
      }));
    }),
  );
}

/** The UI-diff stream, from the commits of all mirrors. */
export function uiEvents(options: UiOptions): OperatorFunction<Commit, EventBody> {
  return (commits) =>
    commits.pipe(
      groupBy(({ mirror }) => mirror, { duration: ({ key }) => key.closed$ }),
      mergeMap((group) => defer(() => eventsOfOneWindow(group, options))),
    );
}
