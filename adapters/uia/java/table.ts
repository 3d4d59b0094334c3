/** A table. For a cell the bridge gives the renderer that all cells share, which has the cell's text but no place. */
import type { Rect } from "../../../streams/model.js";
import { GRID_CELLS, GRID_COLUMNS, type Grid } from "../../../streams/ports.js";
import { each, indexes, keysOf, onlyByPointer, overlaps } from "../classic/item.js";
import { HUGE_ROWS } from "../tree.js";
import type { Info, TableInfo } from "./calls.js";
import type { Component, Piece, Reading, Scene, Subject } from "./components.js";
import { labelsOf } from "./fields.js";
import { drawnText, pageOf } from "./rows.js";

const MAX_COLUMNS = 32;
const MAX_READINGS = 5;
/** Up to this many cells, Java is asked where the last one is. */
const MAX_MEASURED_CELLS = 600;

interface Title {
  name: string;
  rect: Rect | null;
}

/** The components that the viewports of a scroll pane show, for one of those. The table comes before its header. */
async function scrolledWith(scene: Scene, { parent: viewport }: Component): Promise<Component[]> {
  const pane = viewport?.role === "viewport" ? viewport.parent : undefined;
  const shown: Component[] = [];
  for (const child of pane?.role === "scrollpane" ? await scene.children(pane) : []) {
    if ((await scene.info(child))?.role === "viewport") shown.push(...(await scene.children(child)));
  }
  return shown;
}

/** The table and the bar of its columns' titles, if this component is one of the two. */
export async function headedTable(
  scene: Scene,
  component: Component,
): Promise<{ table: Component; header: Component } | undefined> {
  const shown = await scrolledWith(scene, component);
  const infos = shown.length > 1 ? await each(shown, (one) => scene.info(one)) : [];
  const table = shown[infos.findIndex((info) => info?.role === "table")];
  const columns = table && (await scene.calls.table(table.ref)).columns;
  const header = shown[infos.findIndex((info) => info?.role === "panel" && info.count === columns)];
  return table && header && [table, header].includes(component) ? { table, header } : undefined;
}

/** Painting may set the renderer to another cell while we read it, so a text counts once it has come twice in a row. */
async function cellText({ calls, component }: Subject, index: number): Promise<string> {
  let last = component.cells?.get(index);
  for (let readings = 0; readings < MAX_READINGS; readings++) {
    const text = await drawnText(calls, await calls.child(component.ref, index));
    if (text === last) break;
    last = text;
  }
  return last ?? "";
}

/** Rows are taken to be equally high. A table that is no higher than its view may be stretched to fill that. */
async function rowHeightOf({ scene, calls, component, info }: Subject, { rows, columns }: TableInfo): Promise<number> {
  const rect = info.rect as Rect;
  const viewport = component.parent?.role === "viewport" ? (await scene.info(component.parent))?.rect : undefined;
  const isStretched = rect.height <= (viewport?.height ?? rect.height) && rows * columns <= MAX_MEASURED_CELLS;
  // Only the cells in view are counted, and some columns may be out of it.
  for (const start of isStretched ? [rows * columns - 1, rows - 1] : []) {
    const last = (await calls.visibleFrom(component.ref, start)).at(-1);
    const cell = last ? await calls.info(last) : null;
    if (cell?.rect) return (cell.rect.y + cell.rect.height / 2 - rect.y) / (Math.floor(cell.index / columns) + 0.5);
  }
  return rect.height / rows;
}

/** Java tells each title's width, less the line between two columns, so their places are added up. */
async function titlesOf({ scene, calls, component, info }: Subject, count: number, columns: number): Promise<Title[]> {
  const { header } = (await headedTable(scene, component)) ?? {};
  if (!header) return [];
  const titles = await each(indexes(0, count), async (column) => calls.info(await calls.child(header.ref, column)));
  const bar = (await scene.info(header))?.rect;
  const widths = titles.map((title) => title?.width ?? 0);
  const sum = (some: number[]): number => some.reduce((total, width) => total + width, 0);
  const gap = count === columns && info.rect ? (info.rect.width - sum(widths)) / count : 1;
  return titles.map((title, column) => ({
    name: title?.name ?? "",
    rect: bar
      ? { ...bar, x: Math.round(bar.x + sum(widths.slice(0, column)) + column * gap), width: title?.width ?? 0 }
      : null,
  }));
}

async function gridOf(
  subject: Subject,
  { rows: total, columns }: TableInfo,
  from: number,
  wanted: number,
): Promise<Grid> {
  const read = indexes(0, Math.min(columns, GRID_COLUMNS));
  const end = Math.min(total, from + wanted, from + Math.floor(GRID_CELLS / Math.max(1, read.length)));
  return {
    headers: (await titlesOf(subject, read.length, columns)).map(({ name }) => name),
    rows: await pageOf(from, end, (row) => each(read, (column) => cellText(subject, row * columns + column))),
    total,
    ...(columns > GRID_COLUMNS && { columns }),
  };
}

/** Gives all the rows, or of a huge table those in view. */
function listedRows({ rect }: Info, view: Rect | null, { rows, columns }: TableInfo): number[] {
  if (rows * columns <= HUGE_ROWS) return columns > 0 ? indexes(0, rows) : [];
  if (!rect || !view) return [];
  const rowAt = (y: number): number => ((y - rect.y) * rows) / rect.height;
  const first = Math.max(0, Math.floor(rowAt(view.y)));
  return indexes(first, Math.min(rows, first + HUGE_ROWS, Math.ceil(rowAt(view.y + view.height))));
}

export async function readTable(subject: Subject): Promise<Reading> {
  const { scene, calls, component, info } = subject;
  const { ref } = component;
  const size = await calls.table(ref);
  const view = await scene.viewOf(component);
  const columns = indexes(0, Math.min(size.columns, MAX_COLUMNS));
  const titles = await titlesOf(subject, columns.length, size.columns);
  const rows = await each(listedRows(info, view, size), async (row) => ({
    row,
    first: row * size.columns,
    texts: await each(columns, (column) => cellText(subject, row * size.columns + column)),
    selected: await calls.isRowSelected(size.table, row),
  }));
  component.cells = new Map(rows.flatMap(({ first, texts }) => texts.map((text, column) => [first + column, text])));

  const whole = info.rect;
  const boxOf = (row: number, height: number, column?: number): Rect | null => {
    if (!whole) return null;
    const even = whole.width / size.columns;
    const { x, width } =
      column === undefined
        ? whole
        : (titles[column]?.rect ?? { x: Math.round(whole.x + column * even), width: Math.round(even) });
    return { x, width, y: Math.round(whole.y + row * height), height: Math.round(height) };
  };
  let measured: Promise<number> | undefined;
  const placed = (row: number, column?: number): Pick<Piece, "states" | "place"> => ({
    states: { offscreen: !overlaps(boxOf(row, (whole?.height ?? 0) / size.rows, column), view) },
    async place() {
      measured ??= whole ? rowHeightOf(subject, size) : Promise.resolve(0);
      return boxOf(row, await measured, column);
    },
  });
  const keys = keysOf(rows.map(({ texts }) => texts[0] ?? ""));
  const parts = rows.map(({ row, first, texts, selected }, at): Piece => {
    const { states, place } = placed(row);
    const select = (): Promise<void> => calls.deselectAll(ref).then(() => calls.select(ref, first));
    return {
      key: keys[at] as string,
      role: "row",
      name: "",
      states: { ...states, selected },
      place,
      does: { select },
      parts: texts.map((name, column) => ({
        key: `${keys[at]}.${column}`,
        role: "cell",
        name,
        ...placed(row, column),
      })),
    };
  });
  const headers = titles.map(
    (title, column): Piece => ({
      key: `h${column}`,
      role: "columnheader",
      name: title.name,
      does: { invoke: onlyByPointer },
      // It lies outside the table, which must not clip it.
      floats: true,
      states: { offscreen: !view || !overlaps(title.rect ? { ...title.rect, y: view.y } : null, view) },
      place: () => title.rect,
    }),
  );
  return {
    role: "table",
    ...(await labelsOf(subject)),
    parts: [...headers, ...parts],
    ...((rows.length < size.rows || size.columns > MAX_COLUMNS) && { rows: size.rows }),
    grid: (from, wanted) => gridOf(subject, size, from, wanted),
    async partAt(point) {
      const cell = await calls.at(ref, point);
      const index =
        cell && (await calls.isSame(await calls.parent(cell), ref)) ? (await calls.info(cell))?.index : undefined;
      const key =
        index === undefined ? undefined : keys[rows.findIndex(({ row }) => row === Math.floor(index / size.columns))];
      return key && `${key}.${(index as number) % size.columns}`;
    },
  };
}
