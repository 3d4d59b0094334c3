import type { Change } from "../model.js";
import { writtenSince } from "../output.js";
import { sameFacts, sameList } from "./tree.js";
import { toldHint, type View, walk } from "./view.js";

/** A change, with the element that it is about. */
export interface Difference {
  change: Change;
  view: View;
  /** What a terminal that has written something was like before. */
  old?: View;
}

/** The positions in `order` of a longest rising run: those siblings stayed put, and the others moved. */
function unmoved(order: number[]): Set<number> {
  const tails: number[] = [];
  const previous: (number | undefined)[] = [];
  for (const [at, value] of order.entries()) {
    if (value < 0) continue;
    let low = 0;
    let high = tails.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((order[tails[middle] as number] as number) < value) low = middle + 1;
      else high = middle;
    }
    previous[at] = tails[low - 1];
    tails[low] = at;
  }
  const kept = new Set<number>();
  for (let at = tails.at(-1); at !== undefined; at = previous[at]) kept.add(at);
  return kept;
}

/** The children of each, less those at either end that are the very same in both, and where the rest starts. */
function unshared(old: readonly View[], now: readonly View[]): { olds: View[]; nows: View[]; start: number } {
  const most = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === now[start]) start++;
  while (start + end < most && old[old.length - 1 - end] === now[now.length - 1 - end]) end++;
  return { olds: old.slice(start, old.length - end), nows: now.slice(start, now.length - end), start };
}

const sameRefs = (a: readonly View[], b: readonly View[]): boolean =>
  a.length === b.length && a.every((child, at) => child.ref === b[at]?.ref);

/** `more` is assigned: a spread would give each change a hidden class of its own, which weighs more than the change. */
function describe(op: Change["op"], view: View, more: Partial<Change> | null): Change {
  const change: Change = { op, ref: view.ref, role: view.role, name: view.name };
  if (toldHint(view)) change.hint = toldHint(view);
  if (view.ocr) change.ocr = true;
  if (op === "removed") return Object.assign(change, more);
  if (view.facts) change.facts = view.facts;
  if (view.value !== undefined) change.value = view.value;
  if (view.length !== undefined) change.length = view.length;
  change.states = view.states;
  return Object.assign(change, more);
}

/** Null if nothing of the element itself differs. An editable's old value may be the person's, so it is left out. */
function whatWas(old: View, now: View): Change["was"] | null {
  const was: Change["was"] = {};
  if (old.name !== now.name) was.name = old.name;
  if (old.role !== now.role) was.role = old.role;
  if (toldHint(old) !== toldHint(now) && !old.name && !now.name) was.hint = toldHint(old);
  if (!sameFacts(old.facts, now.facts)) was.facts = now.editable ? {} : (old.facts ?? {});
  if (!sameList(old.states, now.states)) was.states = old.states;
  if (old.value !== now.value || old.length !== now.length) {
    if (old.editable || now.editable) was.length = old.length ?? old.value?.length ?? 0;
    else was.value = old.value ?? "";
  }
  return Object.keys(was).length > 0 ? was : null;
}

/**
 * What turns one view of a window into another. Between any two snapshots this is the net diff: what came and went in
 * between leaves no trace. Without `before`, everything is added.
 *
 * To apply it, take out the removed elements and those with an `index`, then put the latter in, in order. `parent` is
 * absent at the top level. Every element of an added or removed subtree is listed, parents first.
 */
export function diff(before: View | undefined, after: View): Difference[] {
  const placeIn = (parent: View): { parent?: string } =>
    parent === before || parent === after ? {} : { parent: parent.ref };

  // What left its parent: removed, unless it turns up elsewhere.
  const left = new Map<string, { view: View; parent: View }>();
  const findLeavers = (old: View, now: View): void => {
    if (old === now) return;
    const { olds, nows } = unshared(old.children, now.children);
    const byRef = sameRefs(olds, nows) ? null : new Map(nows.map((child) => [child.ref, child]));
    for (const [at, child] of olds.entries()) {
      const match = byRef ? byRef.get(child.ref) : nows[at];
      if (match) findLeavers(child, match);
      else {
        left.set(child.ref, { view: child, parent: old });
        walk(child, (view, parent) => left.set(view.ref, { view, parent }));
      }
    }
  };
  if (before) findLeavers(before, after);

  const present: Difference[] = [];
  /** Below an element that has travelled, all counts as having left, so nothing there may be skipped. */
  const compare = (old: View | undefined, now: View, whole: boolean): void => {
    if (now.children.length === 0) return;
    const { olds, nows, start } = whole
      ? { olds: old?.children ?? [], nows: now.children, start: 0 }
      : unshared(old?.children ?? [], now.children);
    const aligned = sameRefs(olds, nows);
    const positions = new Map(aligned ? [] : olds.map((child, at) => [child.ref, at]));
    const order = aligned ? [] : nows.map((child) => positions.get(child.ref) ?? -1);
    const kept = unmoved(order);
    for (const [at, view] of nows.entries()) {
      const was = olds[aligned ? at : (order[at] as number)] ?? left.get(view.ref)?.view;
      const travelled = left.size > 0 && left.delete(view.ref);
      const place = aligned || kept.has(at) ? null : { ...placeIn(now), index: start + at };
      const changed = was && was !== view ? whatWas(was, view) : null;
      const written = was?.output && view.output && writtenSince(was.output, view.output);
      if (!was) present.push({ view, change: describe("added", view, place) });
      else if (written) {
        const more = { ...place, ...written, was: { length: was.length ?? 0, ...changed } };
        present.push({ view, old: was, change: describe("changed", view, more) });
      } else if (changed || place) {
        const change = describe("changed", view, place);
        if (changed) change.was = changed;
        present.push({ view, change });
      }
      if (was !== view || travelled) compare(was, view, travelled);
    }
  };
  if (before !== after) compare(before, after, false);

  const removed = [...left.values()].map(({ view, parent }) => ({
    view,
    change: describe("removed", view, placeIn(parent)),
  }));
  return removed.concat(present);
}
