/** List views. */
import koffi from "koffi";
import { GRID_CELLS, GRID_COLUMNS, type Grid } from "../../../streams/ports.js";
import type { Edges } from "../../win32/hwnd.js";
import { childrenOf, user32 } from "../hwnd.js";
import { send, tell } from "../messages.js";
import { HUGE_ROWS } from "../tree.js";
import { boxOf, toggled } from "./checks.js";
import { C } from "./declarations.js";
import { headerPart, headingsOf } from "./headers.js";
import { type Control, each, edgesIn, emptyRect, type Item, indexes, keysOf, type Part } from "./item.js";
import { insideOf } from "./probe.js";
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

/** Sets the states in `stateMask` of each row in turn. Row -1 stands for all. */
function setStates(control: Control, ...changes: [row: number, state: number, stateMask: number][]): Promise<unknown> {
  return withRemote(control, async (remote) => {
    for (const [row, state, stateMask] of changes)
      await remote.tell(C.LVM_SETITEMSTATE, row, remote.encode("LVITEMW", { state, stateMask }));
  });
}

function selectRow(control: Control, row: number): Promise<unknown> {
  const both = C.LVIS_SELECTED | C.LVIS_FOCUSED;
  return setStates(control, [-1, 0, C.LVIS_SELECTED], [row, both, both]);
}

/** Of icons, only their places tell which are in view. So many as a huge view has are taken to lie in order. */
async function iconsInView({ hwnd }: Control, remote: Remote, count: number): Promise<number[]> {
  const view = insideOf(hwnd);
  const edgesOf = async (row: number): Promise<Edges> => {
    const rect = emptyRect();
    await remote.exchange(C.LVM_GETITEMRECT, row, rect);
    return edgesIn(rect);
  };
  const isBefore = ({ right, bottom }: Edges): boolean => right <= 0 || bottom <= 0;
  let first = 0;
  for (let end = count > HUGE_ROWS ? count : 0; first < end; ) {
    const middle = (first + end) >> 1;
    if (isBefore(await edgesOf(middle))) first = middle + 1;
    else end = middle;
  }
  const rows = indexes(first, Math.min(count, first + HUGE_ROWS));
  const places = await each(rows, edgesOf);
  const shows = (edges: Edges): boolean => !isBefore(edges) && edges.left < view.right && edges.top < view.bottom;
  return rows.filter((_, at) => shows(places[at] as Edges));
}

async function rowsInView(control: Control, remote: Remote, count: number): Promise<number[]> {
  const { turn, hwnd, style } = control;
  const isLined = [C.LVS_REPORT, C.LVS_LIST].some((type) => type === (style & C.LVS_TYPEMASK));
  if (!isLined) return iconsInView(control, remote, count);
  const top = (await send(turn, hwnd, C.LVM_GETTOPINDEX)) | 0;
  const fitting = (await send(turn, hwnd, C.LVM_GETCOUNTPERPAGE)) | 0;
  return indexes(top, Math.min(count, top + Math.min(fitting, HUGE_ROWS)));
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

async function headersOf(control: Control, header: number, titles: string[], hidden: number[]): Promise<Part[]> {
  const headings = header ? await headingsOf(control.turn, header) : [];
  const shown = header && user32.IsWindowVisible(header) ? { turn: control.turn, hwnd: header } : undefined;
  return titles.map((title, column) =>
    headerPart(shown, { title, hidden: hidden.includes(column), states: headings[column]?.states ?? {} }, column),
  );
}

export async function readListView(control: Control): Promise<Item> {
  const { turn, hwnd, style, label } = control;
  const ask = async (message: number, w = 0, l = 0): Promise<number> => (await send(turn, hwnd, message, w, l)) | 0;
  const report = (style & C.LVS_TYPEMASK) === C.LVS_REPORT;
  const count = await ask(C.LVM_GETITEMCOUNT);
  const hasBoxes = (await ask(C.LVM_GETEXTENDEDLISTVIEWSTYLE)) & C.LVS_EX_CHECKBOXES;
  const read = await withRemote(control, async (remote) => {
    const columns = report ? await columnsOf(remote) : [""];
    const hidden = report ? await hiddenAmong(control, columns.length) : [];
    const inView = await rowsInView(control, remote, count);
    const listed = count * columns.length > HUGE_ROWS ? inView : indexes(0, count);
    const rows = await each(listed, async (row) => ({
      row,
      cells: await cellsOf(remote, row, columns.length),
      state: await ask(C.LVM_GETITEMSTATE, row, C.LVIS_SELECTED | (hasBoxes && C.LVIS_STATEIMAGEMASK)),
      offscreen: !inView.includes(row),
    }));
    return { columns, rows, hidden };
  });
  const { columns, rows, hidden } = read ?? { columns: [], rows: [], hidden: [] as number[] };
  const keys = keysOf(rows.map(({ cells }) => cells[0] ?? ""));
  const parts = rows.map(({ row, cells, state, offscreen }, at): Part => {
    const reveal = (): Promise<void> => tell(turn, hwnd, C.LVM_ENSUREVISIBLE, row);
    const cellParts = cells.map(
      (name, column): Part => ({
        key: `${keys[at]}.${column}`,
        role: "cell",
        name,
        hidden: hidden.includes(column),
        states: { offscreen },
        // In most lists only a click on the first cell selects the row.
        does: { select: column === 0 && (() => selectRow(control, row)), scroll_into_view: reveal },
        place: () => remoteRect(control, C.LVM_GETSUBITEMRECT, row, labelRect(column)),
      }),
    );
    const part: Part = {
      key: keys[at] as string,
      role: "listitem",
      name: cells[0] ?? "",
      states: { selected: state & C.LVIS_SELECTED, offscreen },
      does: { select: () => selectRow(control, row), scroll_into_view: reveal },
      place: () => remoteRect(control, C.LVM_GETITEMRECT, row, labelRect(0)),
    };
    const toggle = (): Promise<unknown> => setStates(control, [row, toggled(state), C.LVIS_STATEIMAGEMASK]);
    const box = boxOf(control, part, state, toggle, () => ({
      rect: [C.LVM_GETITEMRECT, row, labelRect(0)],
      hitTest: C.LVM_HITTEST,
      onBox: C.LVHT_ONITEMSTATEICON,
      onRow: C.LVHT_ONITEM,
    }));
    return report ? { ...part, role: "row", name: "", parts: [...box, ...cellParts] } : { ...part, parts: box };
  });
  const header = await send(turn, hwnd, C.LVM_GETHEADER);
  const headers = report ? await headersOf(control, header, columns, hidden) : [];
  return {
    role: report ? "table" : "list",
    name: label,
    states: { multiple: !report && !(style & C.LVS_SINGLESEL) },
    parts: [...headers, ...parts],
    // The fields in which a row is edited.
    windows: childrenOf(hwnd).filter((child) => child !== header),
    ...((count > rows.length || columns.length === MAX_COLUMNS) && { rows: count }),
    does: { scroll_to_row: (row) => tell(turn, hwnd, C.LVM_ENSUREVISIBLE, Number(row)) },
    grid: (from, wanted) => gridOf(control, report, count, from, wanted),
  };
}
