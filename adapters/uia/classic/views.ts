/** List views and tree views. */
import koffi from "koffi";
import { GRID_CELLS, GRID_COLUMNS, type Grid } from "../../../streams/ports.js";
import { styleOf, user32 } from "../hwnd.js";
import { send, tell } from "../messages.js";
import { HUGE_ROWS } from "../tree.js";
import { C } from "./declarations.js";
import { headingsOf } from "./headers.js";
import { type Control, each, emptyRect, type Item, indexes, keysOf, onlyByPointer, type Part } from "./item.js";
import { type Remote, remoteRect, withRemote } from "./remote.js";

const MAX_COLUMNS = 16;

async function columnsOf(remote: Remote, most = MAX_COLUMNS): Promise<string[]> {
  const titles: string[] = [];
  while (titles.length < most) {
    if (!(await remote.ask(C.LVM_GETCOLUMNW, titles.length, "LVCOLUMNW", { mask: C.LVCF_TEXT }))) break;
    titles.push(remote.text());
  }
  return titles;
}

/** Programs hide a column by giving it no width. */
async function hiddenAmong({ turn, hwnd }: Control, count: number): Promise<number[]> {
  const widths = await each(indexes(0, count), (column) => send(turn, hwnd, C.LVM_GETCOLUMNWIDTH, column));
  return indexes(0, count).filter((column) => widths[column] === 0);
}

function cellsOf(remote: Remote, row: number, columns: number): Promise<string[]> {
  return each(indexes(0, columns), async (iSubItem) =>
    (await remote.ask(C.LVM_GETITEMTEXTW, row, "LVITEMW", { iSubItem })) ? remote.text() : "",
  );
}

function labelRect(column: number): Buffer {
  const rect = emptyRect();
  koffi.encode(rect, "RECT", { left: C.LVIR_LABEL, top: column });
  return rect;
}

function selectRow(control: Control, row: number): Promise<unknown> {
  const both = C.LVIS_SELECTED | C.LVIS_FOCUSED;
  return withRemote(control, async (remote) => {
    control.turn.check();
    control.turn.sent = true;
    await remote.ask(C.LVM_SETITEMSTATE, -1, "LVITEMW", { state: 0, stateMask: C.LVIS_SELECTED });
    await remote.ask(C.LVM_SETITEMSTATE, row, "LVITEMW", { state: both, stateMask: both });
  });
}

async function gridOf(
  control: Control,
  report: boolean,
  total: number,
  from: number,
  wanted: number,
): Promise<Grid | null> {
  const read = await withRemote(control, async (remote): Promise<Grid> => {
    const all = report ? await columnsOf(remote, GRID_COLUMNS + 1) : [""];
    const columns = indexes(0, Math.min(all.length, GRID_COLUMNS));
    const last = Math.min(total, from + wanted, from + Math.floor(GRID_CELLS / Math.max(1, columns.length)));
    const hidden = report ? await hiddenAmong(control, columns.length) : [];
    return {
      headers: report ? all.slice(0, GRID_COLUMNS) : [],
      rows: await each(indexes(from, last), (row) => cellsOf(remote, row, columns.length)),
      total,
      ...(all.length > GRID_COLUMNS && { columns: all.length }),
      ...(hidden.length > 0 && { hidden: { rows: [], columns: hidden } }),
    };
  });
  return read ?? null;
}

async function headersOf({ turn, hwnd }: Control, titles: string[], hidden: number[]): Promise<Part[]> {
  const header = await send(turn, hwnd, C.LVM_GETHEADER);
  const headings = header ? await headingsOf(turn, header) : [];
  const isShown = header !== 0 && user32.IsWindowVisible(header);
  return titles.map((name, column) => ({
    key: `h${column}`,
    role: "columnheader",
    name,
    states: headings[column]?.states,
    hidden: hidden.includes(column),
    does: { invoke: Boolean(isShown && styleOf(header) & C.HDS_BUTTONS) && onlyByPointer },
    place: () => (isShown ? remoteRect({ turn, hwnd: header }, C.HDM_GETITEMRECT, column) : null),
  }));
}

export async function readListView(control: Control): Promise<Item> {
  const { turn, hwnd, style, label } = control;
  const ask = async (message: number, w = 0, l = 0): Promise<number> => (await send(turn, hwnd, message, w, l)) | 0;
  const report = (style & C.LVS_TYPEMASK) === C.LVS_REPORT;
  const count = await ask(C.LVM_GETITEMCOUNT);
  // For icons these two say that all is in view.
  const top = await ask(C.LVM_GETTOPINDEX);
  const end = Math.min(count, top + (await ask(C.LVM_GETCOUNTPERPAGE)));
  const read = await withRemote(control, async (remote) => {
    const columns = report ? await columnsOf(remote) : [""];
    const hidden = report ? await hiddenAmong(control, columns.length) : [];
    const listed =
      count * columns.length > HUGE_ROWS ? indexes(top, Math.min(end, top + HUGE_ROWS)) : indexes(0, count);
    const rows = await each(listed, async (row) => ({
      row,
      cells: await cellsOf(remote, row, columns.length),
      selected: await ask(C.LVM_GETITEMSTATE, row, C.LVIS_SELECTED),
    }));
    return { columns, rows, hidden };
  });
  const { columns, rows, hidden } = read ?? { columns: [], rows: [], hidden: [] as number[] };
  const keys = keysOf(rows.map(({ cells }) => cells[0] ?? ""));
  const parts = rows.map(({ row, cells, selected }, at): Part => {
    const offscreen = row < top || row >= end;
    const reveal = (): Promise<void> => tell(turn, hwnd, C.LVM_ENSUREVISIBLE, row);
    const cellParts = cells.map(
      (name, column): Part => ({
        key: `${keys[at]}.${column}`,
        role: "cell",
        name,
        hidden: hidden.includes(column),
        states: { offscreen },
        does: { scroll_into_view: reveal },
        place: () => remoteRect(control, C.LVM_GETSUBITEMRECT, row, labelRect(column)),
      }),
    );
    return {
      key: keys[at] as string,
      ...(report ? { role: "row", name: "", parts: cellParts } : { role: "listitem", name: cells[0] ?? "" }),
      states: { selected, offscreen },
      does: { select: () => selectRow(control, row), scroll_into_view: reveal },
      place: () => remoteRect(control, C.LVM_GETITEMRECT, row, labelRect(0)),
    };
  });
  const headers = report ? await headersOf(control, columns, hidden) : [];
  return {
    role: report ? "table" : "list",
    name: label,
    states: { multiple: !report && !(style & C.LVS_SINGLESEL) },
    parts: [...headers, ...parts],
    ...((count > rows.length || columns.length === MAX_COLUMNS) && { rows: count }),
    grid: (from, wanted) => gridOf(control, report, count, from, wanted),
  };
}

export async function readTreeView(control: Control): Promise<Item> {
  const { turn, hwnd, label } = control;
  const next = (relation: number, item = 0): Promise<number> => send(turn, hwnd, C.TVM_GETNEXTITEM, relation, item);
  const count = await send(turn, hwnd, C.TVM_GETCOUNT);
  const inView = await send(turn, hwnd, C.TVM_GETVISIBLECOUNT);
  const top = await next(C.TVGN_FIRSTVISIBLE);
  const huge = count > HUGE_ROWS;
  const parts: Part[] = [];
  const listed = new Map<number, Part>();
  const read = await withRemote(control, async (remote) => {
    let belowTop = -1;
    let item = huge ? top : await next(C.TVGN_ROOT);
    for (
      ;
      item && listed.size < (huge ? Math.min(inView, HUGE_ROWS) : HUGE_ROWS);
      item = await next(C.TVGN_NEXTVISIBLE, item)
    ) {
      if (item === top || belowTop >= 0) belowTop++;
      const part = await readTreeItem(control, remote, item, belowTop < 0 || belowTop >= inView);
      if (!part || listed.has(item)) break;
      listed.set(item, part);
      (listed.get(await next(C.TVGN_PARENT, item))?.parts ?? parts).push(part);
    }
    return true;
  });
  return { role: "tree", name: label, parts, ...((huge || !read) && { rows: count }) };
}

async function readTreeItem(control: Control, remote: Remote, hItem: number, offscreen: boolean): Promise<Part | null> {
  const mask = C.TVIF_TEXT | C.TVIF_STATE | C.TVIF_CHILDREN;
  const item = await remote.ask(C.TVM_GETITEMW, 0, "TVITEMW", {
    mask,
    hItem,
    stateMask: C.TVIS_SELECTED | C.TVIS_EXPANDED,
  });
  if (!item) return null;
  const { state = 0, cChildren } = item;
  const act = (message: number, w: number) => (): Promise<void> => tell(control.turn, control.hwnd, message, w, hItem);
  const expanded = state & C.TVIS_EXPANDED;
  const rect = emptyRect();
  rect.writeBigUInt64LE(BigInt(hItem));
  return {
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
    parts: [],
    place: () => remoteRect(control, C.TVM_GETITEMRECT, 1, rect),
  };
}
