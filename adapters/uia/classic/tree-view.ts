/** Tree views. */
import type { Grid } from "../../../streams/ports.js";
import { childrenOf } from "../hwnd.js";
import { send, tell } from "../messages.js";
import { HUGE_ROWS, MAX_CHILDREN } from "../tree.js";
import { boxOf } from "./checks.js";
import { C } from "./declarations.js";
import { type Control, each, edgesIn, emptyRect, type Item, onlyByPointer, type Part } from "./item.js";
import { type Remote, remoteRect, withRemote } from "./remote.js";

/** Of the branches that lead to the first item in view, so many are listed. */
const MAX_ANCESTORS = 50;
/** For so long the item at which a page ended is taken to be still there. */
const BOOKMARK_MS = 1000;

const related = ({ turn, hwnd }: Control, relation: number, item = 0): Promise<number> =>
  send(turn, hwnd, C.TVM_GETNEXTITEM, relation, item);

/** `first` and the items that follow it by the relation, `most` in all. */
async function chain(control: Control, first: number, relation: number, most: number): Promise<number[]> {
  const items = new Set<number>();
  for (let item = first; item && items.size < most && !items.has(item); item = await related(control, relation, item))
    items.add(item);
  return [...items];
}

/** The RECT that TVM_GETITEMRECT fills in starts out with the item. */
function rectFor(hItem: number): Buffer {
  const rect = emptyRect();
  rect.writeBigInt64LE(BigInt(hItem));
  return rect;
}

async function readItem(control: Control, remote: Remote, hItem: number, offscreen: boolean): Promise<Part | null> {
  const item = await remote.ask(C.TVM_GETITEMW, 0, "TVITEMW", {
    mask: C.TVIF_TEXT | C.TVIF_STATE | C.TVIF_CHILDREN,
    hItem,
    stateMask: C.TVIS_SELECTED | C.TVIS_EXPANDED | C.TVIS_STATEIMAGEMASK,
  });
  if (!item) return null;
  const { state = 0, cChildren } = item;
  const act = (message: number, w: number) => (): Promise<void> => tell(control.turn, control.hwnd, message, w, hItem);
  const expanded = state & C.TVIS_EXPANDED;
  const part: Part = {
    key: `${hItem}`,
    role: "treeitem",
    name: remote.text(),
    states: {
      selected: state & C.TVIS_SELECTED,
      expanded: cChildren && expanded,
      collapsed: cChildren && !expanded,
      offscreen,
    },
    does: {
      select: act(C.TVM_SELECTITEM, C.TVGN_CARET),
      expand: Boolean(cChildren) && act(C.TVM_EXPAND, C.TVE_EXPAND),
      collapse: Boolean(cChildren) && act(C.TVM_EXPAND, C.TVE_COLLAPSE),
      scroll_into_view: act(C.TVM_ENSUREVISIBLE, 0),
    },
    place: () => remoteRect(control, C.TVM_GETITEMRECT, 1, rectFor(hItem)),
  };
  // Programs learn of a tree's check marks from the click.
  const box = boxOf(control, part, control.style & C.TVS_CHECKBOXES ? state : 0, onlyByPointer, () => ({
    rect: [C.TVM_GETITEMRECT, 1, rectFor(hItem)],
    hitTest: C.TVM_HITTEST,
    onBox: C.TVHT_ONITEMSTATEICON,
    onRow: C.TVHT_ONITEMSTATEICON,
  }));
  return { ...part, parts: box };
}

/** How many items are in no closed branch. The control counts only all, but tells where the first and the last lie. */
async function unfoldedAmong(control: Control, remote: Remote, all: number): Promise<number> {
  const [first, last] = await each([C.TVGN_ROOT, C.TVGN_LASTVISIBLE], async (relation) => {
    const rect = rectFor(await related(control, relation));
    return (await remote.exchange(C.TVM_GETITEMRECT, 0, rect)) ? edgesIn(rect) : undefined;
  });
  const height = first ? first.bottom - first.top : 0;
  return first && last && height > 0 ? Math.min(all, Math.round((last.bottom - first.top) / height)) : all;
}

/** An item is reached only through all those before it, so the next page starts where the last one ended. */
let bookmark: { place: string; item: number; until: number } | undefined;

async function gridOf(control: Control, total: number, from: number, wanted: number): Promise<Grid | null> {
  const placeOf = (row: number): string => `${control.hwnd} ${row} of ${total}`;
  const known = bookmark?.place === placeOf(from) && performance.now() < bookmark.until ? bookmark.item : 0;
  const skipped = known ? 0 : from;
  if (skipped > MAX_CHILDREN) return null;
  const start = known || (await related(control, C.TVGN_ROOT));
  const items = (await chain(control, start, C.TVGN_NEXTVISIBLE, skipped + wanted + 1)).slice(skipped);
  const rows = await withRemote(control, (remote) =>
    each(items.slice(0, wanted), async (item) => [(await readItem(control, remote, item, true))?.name ?? ""]),
  );
  bookmark = { place: placeOf(from + wanted), item: items[wanted] ?? 0, until: performance.now() + BOOKMARK_MS };
  return rows && { headers: [], rows, total: items.length > wanted ? total : from + items.length };
}

/** Of a huge tree, the items in view and the branches that lead to them. */
async function partsOf(control: Control, remote: Remote, huge: boolean): Promise<Part[]> {
  const top = await related(control, C.TVGN_FIRSTVISIBLE);
  const fitting = Math.min(HUGE_ROWS, await send(control.turn, control.hwnd, C.TVM_GETVISIBLECOUNT));
  const [, ...ancestors] = huge ? await chain(control, top, C.TVGN_PARENT, MAX_ANCESTORS + 1) : [];
  const start = huge ? top : await related(control, C.TVGN_ROOT);
  const items = [
    ...ancestors.reverse(),
    ...(await chain(control, start, C.TVGN_NEXTVISIBLE, huge ? fitting : HUGE_ROWS)),
  ];
  const first = items.indexOf(top);
  const parts: Part[] = [];
  const listed = new Map<number, Part>();
  for (const [at, item] of items.entries()) {
    const part = await readItem(control, remote, item, at < first || at >= first + fitting);
    if (!part) break;
    (listed.get(await related(control, C.TVGN_PARENT, item))?.parts ?? parts).push(part);
    listed.set(item, part);
  }
  return parts;
}

export async function readTreeView(control: Control): Promise<Item> {
  const { turn, hwnd, label } = control;
  const all = await send(turn, hwnd, C.TVM_GETCOUNT);
  const read = await withRemote(control, async (remote) => {
    const rows = all > HUGE_ROWS ? await unfoldedAmong(control, remote, all) : all;
    return { parts: await partsOf(control, remote, rows > HUGE_ROWS), rows };
  });
  const { parts = [], rows = all } = read ?? {};
  return {
    role: "tree",
    name: label,
    parts,
    // The field in which an item is renamed.
    windows: childrenOf(hwnd),
    ...((rows > HUGE_ROWS || !read) && { rows, grid: (from, wanted) => gridOf(control, rows, from, wanted) }),
  };
}
