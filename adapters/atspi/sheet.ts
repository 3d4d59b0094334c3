/**
 * Spreadsheets. One claims a million rows whatever it holds, and makes a new element each time that it is asked for a
 * cell. So a cell goes by its position, which keeps its ref alive, and blank ones are asked as little as can be.
 */
import type { Rect } from "../../streams/model.js";
import { GRID_CELLS, GRID_COLUMNS, type Grid, NODE_TEXT_CHARS, type NodeId } from "../../streams/ports.js";
import { columnName } from "../../streams/sheet.js";
import { Accessible } from "./accessible.js";
import { range } from "./range.js";
import { has, R, S } from "./vocabulary.js";

/** A table with this many columns is a spreadsheet, since no other is so wide. */
export const SHEET_COLUMNS = 256;
const IN_VIEW = { rows: 100, columns: 40 };
/** The columns that are read of a sheet that doesn't tell how far its data goes. */
const USUAL_COLUMNS = 30;
const SWEEP_MS = 30_000;
const EDGE_PX = 2;

/** A cell's row and column, counted from 0. */
interface Position {
  row: number;
  column: number;
}

const addressOf = ({ row, column }: Position): string => `${columnName(column)}${row + 1}`;

function positionOf(address = ""): Position | undefined {
  const [, letters, number] = /\b([A-Z]{1,3})(\d+)\b/.exec(address) ?? [];
  const column = [...(letters ?? "")].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return letters ? { row: Number(number) - 1, column } : undefined;
}

export class SheetCell extends Accessible {
  private made?: Promise<Accessible | undefined>;
  private shown?: Promise<string>;

  constructor(
    private readonly sheet: Accessible,
    private readonly position: Position,
  ) {
    super(sheet.others, sheet.app, `${sheet.id}#${addressOf(position)}`, "");
  }

  /** Gives undefined for the id of any other element. */
  static withId(id: NodeId, others: Accessible["others"]): SheetCell | undefined {
    const mark = id.indexOf("#");
    const position = mark < 0 ? undefined : positionOf(id.slice(mark));
    return position && new SheetCell(others.element(id.slice(0, mark)), position);
  }

  override async call<T>(...question: Parameters<Accessible["call"]>): Promise<T | undefined> {
    return (await this.element())?.call<T>(...question);
  }

  override async get<T>(...question: Parameters<Accessible["get"]>): Promise<T | undefined> {
    return (await this.element())?.get<T>(...question);
  }

  override async request(...change: Parameters<Accessible["request"]>): Promise<boolean> {
    return (await this.element())?.request(...change) ?? false;
  }

  override async role(): Promise<number> {
    return R.tableCell;
  }

  override async name(): Promise<string> {
    return addressOf(this.position);
  }

  override async children(): Promise<Accessible[]> {
    return [];
  }

  /** As the input line has it, without its number format. Of a formula, the result. */
  text(): Promise<string> {
    this.shown ??= this.get<number>("Text", "CharacterCount").then((length = 0) =>
      this.textUpTo(Math.min(length, NODE_TEXT_CHARS)),
    );
    return this.shown;
  }

  private element(): Promise<Accessible | undefined> {
    this.made ??= this.sheet.find("Table", "GetAccessibleAt", "ii", this.position.row, this.position.column);
    return this.made;
  }
}

/** What is remembered of a sheet between two listings. */
export interface SheetMemory {
  /** The first and last cell in view at the last sweep through all of them, and its time. */
  view?: string;
  sweptAt: number;
  listed: Position[];
  /** The application's elements for the cells that sent the latest signals. */
  stirred: NodeId[];
}

function positionsIn(first: Position, last: Position): Position[] {
  return range(first.row, last.row + 1).flatMap((row) =>
    range(first.column, last.column + 1).map((column) => ({ row, column })),
  );
}

const moved = ({ row, column }: Position, down: number, across: number): Position => ({
  row: row + down,
  column: column + across,
});
const around = (position: Position): Position[] => positionsIn(moved(position, -1, -1), moved(position, 1, 1));

async function positionAt(sheet: Accessible, x: number, y: number): Promise<Position | undefined> {
  return positionOf(await (await sheet.at(x, y))?.name());
}

async function cornersOf(sheet: Accessible, { x, y, width, height }: Rect): Promise<[Position, Position]> {
  const [first = { row: 0, column: 0 }, last] = await Promise.all([
    positionAt(sheet, x + EDGE_PX, y + EDGE_PX),
    positionAt(sheet, x + width - EDGE_PX, y + height - EDGE_PX),
  ]);
  const most = moved(first, IN_VIEW.rows - 1, IN_VIEW.columns - 1);
  const { row, column } = last ?? most;
  return [first, { row: Math.min(row, most.row), column: Math.min(column, most.column) }];
}

/**
 * The cells in view that hold something, and the blank ones where one would go on: right of those, and below them.
 * A sweep of a full screen takes a second, so between sweeps the search spreads from what is known and what has stirred.
 */
export async function usedCells(sheet: Accessible, view: Rect, memory: SheetMemory): Promise<SheetCell[]> {
  const [[first, last], names] = await Promise.all([
    cornersOf(sheet, view),
    Promise.all(memory.stirred.map((id) => sheet.others.element(id).name())),
  ]);
  const corners = addressOf(first) + addressOf(last);
  const sweeps = corners !== memory.view || performance.now() - memory.sweptAt > SWEEP_MS;
  const inView = positionsIn(first, last);
  const cells = new Map(inView.map((position) => [addressOf(position), new SheetCell(sheet, position)]));
  const texts = new Map<string, string>();
  const spread = async (position: Position): Promise<void> => {
    const address = addressOf(position);
    const cell = cells.get(address);
    if (!cell || texts.has(address)) return;
    texts.set(address, "");
    texts.set(address, await cell.text());
    if (texts.get(address)) await Promise.all(around(position).map(spread));
  };
  const stirred = names.flatMap((name) => positionOf(name) ?? []);
  await Promise.all((sweeps ? inView : [...memory.listed, ...stirred.flatMap(around)]).map(spread));
  if (sweeps) Object.assign(memory, { view: corners, sweptAt: performance.now() });

  const wanted = new Set([first, ...stirred.slice(-1)].map(addressOf));
  memory.listed = inView.filter(
    (position) =>
      wanted.has(addressOf(position)) ||
      [position, moved(position, 0, -1), moved(position, -1, 0)].some((each) => texts.get(addressOf(each))),
  );
  return memory.listed.flatMap((position) => cells.get(addressOf(position)) ?? []);
}

/**
 * How many rows or columns hold all the data, at most. A sheet doesn't tell, but the range of its scroll bar ends one
 * view past the data, and leaves out what is frozen. `first` and `last` are in view. Undefined without a scroll bar.
 */
async function reachOf(
  bars: Accessible[],
  orientation: number,
  first: number,
  last: number,
): Promise<number | undefined> {
  const reaches = bars.map(async (bar) => {
    const [states = [], at = 0, end = 0] = await Promise.all([
      bar.states(),
      bar.get<number>("Value", "CurrentValue"),
      bar.get<number>("Value", "MaximumValue"),
    ]);
    return has(states, orientation) && end > 0 ? end + Math.max(0, first - at) - (last - first) + 2 : 0;
  });
  return Math.max(0, ...(await Promise.all(reaches))) || undefined;
}

async function scrollBarsOf(sheet: Accessible): Promise<Accessible[]> {
  const around = (await (await (await sheet.parent())?.parent())?.children()) ?? [];
  const roles = await Promise.all(around.map((each) => each.role()));
  return around.filter((_, at) => roles[at] === R.scrollBar);
}

/** `size` is all that the sheet claims to have. */
export async function sheetRows(sheet: Accessible, size: Position, from: number, count: number): Promise<Grid> {
  const [view = { x: 0, y: 0, width: 0, height: 0 }, bars] = await Promise.all([sheet.extents(), scrollBarsOf(sheet)]);
  const [first, last] = await cornersOf(sheet, view);
  const [down = size.row, across] = await Promise.all([
    reachOf(bars, S.vertical, first.row, last.row),
    reachOf(bars, S.horizontal, first.column, last.column),
  ]);
  const height = Math.min(down, size.row);
  const width = Math.min(across ?? size.column, size.column);
  const columns = range(0, Math.min(width, across ? GRID_COLUMNS : USUAL_COLUMNS));
  const band = range(from, Math.min(height, from + count, from + Math.floor(GRID_CELLS / columns.length)));
  const texts = await Promise.all(
    band.map((row) => Promise.all(columns.map((column) => new SheetCell(sheet, { row, column }).text()))),
  );

  const isLast = from + band.length >= height;
  const used = isLast ? texts.slice(0, texts.findLastIndex((cells) => cells.some(Boolean)) + 1) : texts;
  const usedWidth = Math.max(0, ...used.map((cells) => cells.findLastIndex(Boolean) + 1));
  // The first cell in view is shown, so a cell in line with it is hidden only by its own row or column.
  const hiddenAmong = async (length: number, positionOf: (at: number) => Position): Promise<number[]> => {
    const states = await Promise.all(range(0, length).map((at) => new SheetCell(sheet, positionOf(at)).states()));
    return range(0, length).filter((at) => !has(states[at] ?? [], S.visible));
  };
  const [rows, hiddenColumns] = await Promise.all([
    hiddenAmong(used.length, (at) => ({ ...first, row: from + at })),
    hiddenAmong(usedWidth, (column) => ({ ...first, column })),
  ]);
  return {
    headers: [],
    rows: used.map((cells) => cells.slice(0, usedWidth)),
    total: isLast ? Math.min(height, from + used.length) : height,
    ...(width > columns.length && { columns: width }),
    hidden: { rows, columns: hiddenColumns },
    sheet: true,
  };
}
