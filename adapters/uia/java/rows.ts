/** Lists, trees and combo boxes. Their rows are no components, so they are read with their owner, and go by their text. */

import { intersect, sameRect } from "../../../streams/geometry.js";
import type { Rect } from "../../../streams/model.js";
import { GRID_CELLS, type Grid } from "../../../streams/ports.js";
import { each, indexes, keysOf, onlyByPointer, overlaps } from "../classic/item.js";
import { GRID_MS, HUGE_ROWS } from "../tree.js";
import type { Calls, Info } from "./calls.js";
import type { Piece, Reading, Subject } from "./components.js";
import { type Inner, innerOf, labelsOf, readField } from "./fields.js";
import type { Ref } from "./packages.js";

/** Of a renderer that is made of several components, this many are read, on each of this many levels. */
const MAX_DRAWN_PARTS = 8;
const DRAWN_LEVELS = 3;
const DRAWN_CHARS = 1000;

/** What the renderer that draws a row or a cell says. */
export async function drawnText(calls: Calls, ref: Ref, levels = DRAWN_LEVELS): Promise<string> {
  const wording = ref ? await calls.wording(ref) : "";
  const info = ref && !wording ? await calls.info(ref) : null;
  if (!info || levels === 0) return wording;
  if (info.role === "text") return (await calls.text(ref, DRAWN_CHARS)).text;
  const texts = await each(indexes(0, Math.min(info.count, MAX_DRAWN_PARTS)), async (index) =>
    drawnText(calls, await calls.child(ref, index), levels - 1),
  );
  return texts.filter(Boolean).join(" ");
}

/** A page of rows, which ends early if the program is slow. */
export async function pageOf(from: number, end: number, read: (row: number) => Promise<string[]>): Promise<string[][]> {
  const rows: string[][] = [];
  const until = performance.now() + GRID_MS;
  for (let row = from; row < end && performance.now() < until; row++) rows.push(await read(row));
  return rows;
}

async function rowAt(calls: Calls, owner: Ref, index: number): Promise<Inner | undefined> {
  const ref = await calls.child(owner, index);
  const info = ref ? await calls.info(ref) : null;
  return info ? { ref, info } : undefined;
}

const isAbove = (rect: Rect, view: Rect): boolean => rect.y + rect.height <= view.y;
const isBelow = (rect: Rect, view: Rect): boolean => rect.y >= view.y + view.height;

/** The first of the owner's rows that `holds` is false for. It is looked for beside the guess, and then by halving. */
async function boundary(calls: Calls, owner: Inner, guess: number, holds: (rect: Rect) => boolean): Promise<number> {
  let [low, high] = [0, owner.info.count];
  const tries = [guess - 1, guess];
  while (low < high) {
    const middle = Math.max(low, Math.min(high - 1, tries.shift() ?? (low + high) >>> 1));
    const rect = (await rowAt(calls, owner.ref, middle))?.info.rect;
    if (rect && holds(rect)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** From which row, and up to which, a list is in view. It may wrap into columns, which scroll sideways. */
async function rangeInView(calls: Calls, list: Inner, view: Rect | null): Promise<[number, number]> {
  const { rect, count } = list.info;
  if (!rect || !view) return [0, 0];
  const seen = intersect(rect, view);
  if (!seen || sameRect(seen, rect)) return [0, seen ? count : 0];
  const rowsAbove = (y: number): number => ((y - rect.y) * count) / rect.height;
  const isBefore = (row: Rect): boolean => isAbove(row, seen) || row.x + row.width <= seen.x;
  const isNotPast = (row: Rect): boolean => isBefore(row) || (!isBelow(row, seen) && row.x < seen.x + seen.width);
  return [
    await boundary(calls, list, Math.floor(rowsAbove(seen.y)), isBefore),
    await boundary(calls, list, Math.ceil(rowsAbove(seen.y + seen.height)), isNotPast),
  ];
}

function gridOf(calls: Calls, { ref, info }: Inner): Reading["grid"] {
  return async (from, wanted): Promise<Grid> => {
    const end = Math.min(info.count, from + Math.min(wanted, GRID_CELLS));
    const rows = await pageOf(from, end, async (row) => [await drawnText(calls, await calls.child(ref, row))]);
    return { headers: [], rows, total: info.count };
  };
}

/** Gives all the rows of a list, or of a huge one those in view. `owner` is what holds the selection. */
async function itemsOf(
  calls: Calls,
  list: Inner,
  owner: Ref,
  view: Rect | null,
  select: (index: number) => Promise<void>,
): Promise<Piece[]> {
  const { count } = list.info;
  const [first, end] = await rangeInView(calls, list, view);
  const listed = count > HUGE_ROWS ? indexes(first, Math.min(end, first + HUGE_ROWS)) : indexes(0, count);
  const areBoxes = listed.length > 0 && (await rowAt(calls, list.ref, 0))?.info.role === "checkbox";
  const rows = await each(listed, async (index): Promise<Reading> => {
    const ref = await calls.child(list.ref, index);
    return {
      role: "listitem",
      name: await drawnText(calls, ref),
      states: {
        selected: await calls.isSelected(owner, index),
        checked: areBoxes && (await calls.info(ref))?.states.has("checked"),
        offscreen: index < first || index >= end,
      },
      does: { select: () => select(index) },
      place: async () => (await calls.info(ref))?.rect ?? null,
    };
  });
  return keyed(rows);
}

function keyed(rows: Reading[]): Piece[] {
  const keys = keysOf(rows.map(({ name }) => name));
  return rows.map((row, at) => ({ ...row, key: keys[at] as string }));
}

export async function readList(subject: Subject): Promise<Reading> {
  const { scene, calls, component, info } = subject;
  const list = { ref: component.ref, info };
  const multiple = info.states.has("multiselectable");
  const parts = await itemsOf(calls, list, list.ref, await scene.viewOf(component), async (index) => {
    if (multiple) await calls.deselectAll(list.ref);
    await calls.select(list.ref, index);
  });
  return {
    role: "list",
    ...(await labelsOf(subject)),
    states: { multiple },
    parts,
    grid: gridOf(calls, list),
    ...(info.count > HUGE_ROWS && { rows: info.count }),
  };
}

/** The list's own selection follows the pointer while it is open, so the box has the last word. */
async function choiceOf(calls: Calls, box: Ref, { count }: Info): Promise<number> {
  const marked = await calls.selectedChild(box);
  const index = (marked && (await calls.info(marked))?.index) ?? -1;
  if (!marked || (await calls.isSelected(box, index))) return marked ? index : -1;
  for (const other of indexes(0, Math.min(count, GRID_CELLS))) if (await calls.isSelected(box, other)) return other;
  return -1;
}

async function optionsOf({ calls, component, info }: Subject, list: Inner, current: number): Promise<Piece[]> {
  const select = (index: number): Promise<void> => calls.select(component.ref, index);
  if (info.states.has("expanded")) {
    const view = (await calls.info(await calls.parent(list.ref)))?.rect ?? null;
    return itemsOf(calls, list, component.ref, view, select);
  }
  const { count } = list.info;
  const first = Math.max(0, Math.min(current - HUGE_ROWS / 2, count - HUGE_ROWS));
  const options = await each(
    indexes(first, Math.min(count, first + HUGE_ROWS)),
    async (index): Promise<Reading> => ({
      role: "listitem",
      name: await drawnText(calls, await calls.child(list.ref, index)),
      states: { selected: index === current },
      hidden: true,
      does: { select: () => select(index) },
    }),
  );
  return keyed(options);
}

/** Its first child is the popup with the list, and its second, if it has one, the field. */
export async function readComboBox(subject: Subject): Promise<Reading> {
  const { calls, component, info } = subject;
  const { ref } = component;
  const editor = info.count > 1 ? await innerOf(calls, await calls.child(ref, 1), "text", "passwordtext") : undefined;
  const field: Omit<Reading, "role"> = editor ? await readField(subject, editor) : await labelsOf(subject);
  const list = field.states?.password ? undefined : await innerOf(calls, await calls.child(ref, 0), "list");
  const current = list ? await choiceOf(calls, ref, list.info) : -1;
  const chosen = list && !editor && current >= 0 ? await drawnText(calls, await calls.child(list.ref, current)) : "";
  const expanded = info.states.has("expanded");
  const toggleTo = (open: boolean) => async (): Promise<unknown> => open !== expanded && calls.press(ref);
  return {
    ...(!editor && { text: chosen }),
    ...field,
    role: "combobox",
    states: { ...field.states, expanded, collapsed: !expanded },
    does: { ...field.does, expand: toggleTo(true), collapse: toggleTo(false) },
    parts: list ? await optionsOf(subject, list, current) : [],
    ...(list && list.info.count > HUGE_ROWS && { rows: list.info.count, grid: gridOf(calls, list) }),
  };
}

export async function readTree(subject: Subject): Promise<Reading> {
  const { scene, calls, component, info } = subject;
  const view = await scene.viewOf(component);
  const rowHeight = info.count > 0 && (await rowAt(calls, component.ref, 0))?.info.rect?.height;
  const total = rowHeight ? Math.round((info.rect?.height ?? 0) / rowHeight) : 0;
  const isHuge = total > HUGE_ROWS;
  let left = isHuge && !view ? 0 : 2 * HUGE_ROWS;

  const branchesOf = async (owner: Inner, path: string): Promise<Piece[]> => {
    const seen = isHuge ? view : null;
    // The last row above the view may have children in it.
    const first = seen ? Math.max(0, (await boundary(calls, owner, 0, (rect) => isAbove(rect, seen))) - 1) : 0;
    const rows: Inner[] = [];
    for (let index = first; index < owner.info.count && rows.length < Math.min(left, HUGE_ROWS); index++) {
      const row = await rowAt(calls, owner.ref, index);
      if (seen && row?.info.rect && isBelow(row.info.rect, seen)) break;
      if (row) rows.push(row);
    }
    left -= rows.length;
    const keys = keysOf(rows.map((row) => `${path}\0${row.info.name}`));
    return each(indexes(0, rows.length), async (at): Promise<Piece> => {
      const [row, key] = [rows[at] as Inner, keys[at] as string];
      const { name, states, rect } = row.info;
      const [opens, expanded] = [states.has("expandable"), states.has("expanded")];
      const toggleTo = (open: boolean) =>
        opens && (async (): Promise<unknown> => open !== expanded && calls.press(row.ref));
      return {
        key,
        role: "treeitem",
        name,
        states: {
          selected: states.has("selected"),
          checked: states.has("checked"),
          expanded: opens && expanded,
          collapsed: opens && !expanded,
          offscreen: !overlaps(rect, view),
        },
        // The bridge only adds to a tree's selection, and takes a row of the first level for the hidden root.
        does: { select: onlyByPointer, expand: toggleTo(true), collapse: toggleTo(false) },
        parts: expanded ? await branchesOf(row, key) : [],
        place: () => rect,
      };
    });
  };
  const parts = await branchesOf({ ref: component.ref, info }, "");
  return { role: "tree", ...(await labelsOf(subject)), parts, ...(isHuge && { rows: total }) };
}
