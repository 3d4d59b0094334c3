/** Turns a rule's looks into the moments at which its condition came true. */
import { concatMap, defer, type OperatorFunction } from "rxjs";
import { scrolledBy } from "../output.js";

/** One instance of what a condition asks for, such as an element that holds the text. */
export interface Instance {
  /** Instances are counted apart for each place, which is usually a window. */
  place: string;
  /** Tells it from the others, so that the one that is new can be named. */
  key: string;
  /** How many instances it stands for, as a terminal does for its matching lines. */
  times: number;
  /** For a text that may scroll, where a match can come as another leaves. `of` names the text. */
  trail?: TextEnd & { of: string };
}

export interface TextEnd {
  /** The text's end. */
  tail: string;
  /** Where in that its last matching line begins. */
  matchAt: number;
}

export interface Look<T extends Instance> {
  instances: T[];
  /** The places that could not be seen whole. What is missing there is not known to be gone. */
  unsure: string[];
}

/** How many instances each place had at the last look. */
export type Tally = Record<string, number>;

export interface Edge<T> {
  instance: T;
  /** How many further instances came with it. */
  more: number;
}

function tallyOf({ instances, unsure }: Look<Instance>, before: Tally): Tally {
  const tally: Tally = {};
  for (const { place, times } of instances) tally[place] = (tally[place] ?? 0) + times;
  for (const place of unsure) if (before[place]) tally[place] = Math.max(before[place], tally[place] ?? 0);
  return tally;
}

/** Whether its text has scrolled, and its last match is among the lines that have come since. */
function hasScrolledIn({ trail }: Instance, earlier: ReadonlyMap<string, TextEnd>): boolean {
  const was = trail && earlier.get(trail.of);
  if (!trail || !was || trail.matchAt < 0 || was.tail === trail.tail) return false;
  const by = scrolledBy(was.tail, trail.tail);
  if (by !== undefined) return by > 0 && by + trail.matchAt > was.matchAt && by + trail.matchAt >= lastLineAt(was.tail);
  const isBack = scrolledBy(trail.tail, was.tail) !== undefined;
  return !isBack && !isRedrawn(was, trail);
}

const lastLineAt = (text: string): number => text.trimEnd().lastIndexOf("\n") + 1;

/** A screen that is drawn anew, as by `watch`, has its match where it was, and some line unchanged. */
function isRedrawn(was: TextEnd, now: TextEnd): boolean {
  const rowOf = ({ tail, matchAt }: TextEnd): number => tail.slice(0, matchAt).split("\n").length - 1;
  const old = was.tail.split("\n");
  const stayed = now.tail.split("\n").some((line, row) => line !== "" && line === old[row]);
  return rowOf(was) === rowOf(now) && stayed;
}

/**
 * Emits for each place that has more instances than before: the first, or a second failure below the first in a
 * terminal. Without `start`, the first look only counts. `keep` is told of a new tally before its edges are emitted.
 */
export function edges<T extends Instance>(
  start: Tally | undefined,
  keep: (tally: Tally) => void,
): OperatorFunction<Look<T>, Edge<T>> {
  return (looks) =>
    defer(() => {
      let last = start;
      let known = new Set<string>();
      let trails = new Map<string, TextEnd>();
      const next = (look: Look<T>): Edge<T>[] => {
        const [before, earlier] = [last, known];
        const tally = tallyOf(look, before ?? {});
        const places = Object.keys(tally);
        const isSame = before && Object.keys(before).length === places.length;
        const scrolledIn = look.instances.filter((each) => hasScrolledIn(each, trails));
        trails = new Map(look.instances.flatMap(({ trail }) => (trail ? [[trail.of, trail] as const] : [])));
        last = tally;
        known = new Set(look.instances.map(({ key }) => key));
        if (!isSame || places.some((place) => tally[place] !== before[place])) keep(tally);
        return places.flatMap((place) => {
          const gain = before ? (tally[place] as number) - (before[place] ?? 0) : 0;
          const own = look.instances.filter((each) => each.place === place);
          const instance = own.findLast(({ key }) => !earlier.has(key)) ?? (own.at(-1) as T);
          if (gain > 0) return { instance, more: gain - 1 };
          return scrolledIn.filter((each) => each.place === place).map((each) => ({ instance: each, more: 0 }));
        });
      };
      return looks.pipe(concatMap(next));
    });
}
