/** A grid's rows by number. A provider that makes its rows on demand may scroll to give one. */
import { GRID_CELLS, GRID_COLUMNS, type Grid } from "../../../streams/ports.js";
import { COM, fetch } from "../com/calls.js";
import type { Client } from "../com/client.js";
import { C } from "../com/declarations.js";
import { Element } from "../com/element.js";
import type { Turn } from "../lane.js";
import { clip, GRID_MS } from "../tree.js";
import { contentOf, isSecret, unlessStale } from "./describe.js";
import { areNamed, type ItemPage, realized } from "./items.js";
import { profileOf } from "./profiles.js";
import { inBrowser, roleOf } from "./roles.js";

const MAX_DEPTH = 3;
const MAX_PARTS = 20;

/** What an element shows: its value, else its name, else what lies in it. With `fields`, also what those hold. */
export async function wordingOf(
  turn: Turn,
  client: Client,
  element: Element,
  fields: boolean,
  depth: number = MAX_DEPTH,
): Promise<string> {
  const name = element.string("Name");
  // Only the label beside it may tell that a nameless field holds a password.
  if (isSecret(element, name) || (roleOf(element) === "textbox" && !(fields && name))) return "";
  const own = (fields ? await contentOf(turn, client, element) : undefined) ?? name;
  if (own.trim() !== "" || own !== name || depth === 0) return clip(own.trim());
  if (element.number("ToggleToggleState") === C.ToggleState_On) return "checked";
  return wordingBelow(turn, client, element, fields, depth);
}

async function wordingBelow(
  turn: Turn,
  client: Client,
  element: Element,
  fields: boolean,
  depth: number,
): Promise<string> {
  const parts: string[] = [];
  const children = await element.children(turn, client.anything, client.requests.full).catch(unlessStale);
  for (const child of children?.slice(0, MAX_PARTS) ?? [])
    parts.push(await wordingOf(turn, client, child, fields, depth - 1));
  return clip(parts.filter(Boolean).join(" "));
}

/** Gives the rows until their time is up, or one has gone. Null if that leaves none of those that were wanted. */
export async function rowsOf(
  wanted: number,
  rowAt: (at: number) => Promise<string[] | null>,
): Promise<string[][] | null> {
  const started = performance.now();
  const rows: string[][] = [];
  while (rows.length < wanted && (rows.length === 0 || performance.now() - started < GRID_MS)) {
    const row = await rowAt(rows.length).catch(unlessStale);
    if (!row) break;
    rows.push(row);
  }
  return rows.length === 0 && wanted > 0 ? null : rows;
}

/** A list without a grid has one column. Items whose names tell nothing are made, and so scrolled to, for their text. */
export async function gridOfItems(
  turn: Turn,
  client: Client,
  { items }: ItemPage,
  total: number,
): Promise<Grid | null> {
  const isNamed = areNamed(items);
  const rows = await rowsOf(items.length, async (at) => {
    const item = items[at] as Element;
    if (isNamed) return [clip(item.string("Name").trim())];
    const made = await realized(turn, client, item);
    return made && [(await wordingBelow(turn, client, made, true, MAX_DEPTH)) || clip(made.string("Name").trim())];
  });
  return rows && { headers: [], rows, total };
}

/** The headers in the tree may lack the columns out of view, or begin with a corner. Empty unless each column has one. */
async function titlesOf(turn: Turn, client: Client, grid: Element, columns: number): Promise<string[]> {
  const pattern = grid.is("IsTablePatternAvailable") && !inBrowser(grid) && (await grid.pattern(turn, "Table"));
  const array = pattern && (await fetch(turn, COM.IUIAutomationTablePattern.GetCurrentColumnHeaders, pattern));
  const headers = Element.all(turn, array || null);
  const titles: string[] = [];
  for (const header of headers.length === columns ? headers.slice(0, GRID_COLUMNS) : [])
    titles.push(clip((await header.update(turn, client.requests.name))?.string("Name").trim() ?? ""));
  return titles;
}

export async function gridOf(
  turn: Turn,
  client: Client,
  grid: Element,
  from: number,
  count: number,
): Promise<Grid | null> {
  const height = grid.number("GridRowCount");
  const pattern = height === undefined ? null : await grid.pattern(turn, "Grid");
  if (height === undefined || !pattern) return null;
  const columns = grid.number("GridColumnCount") ?? 1;
  const width = Math.max(1, Math.min(GRID_COLUMNS, columns));
  const cellAt = async (row: number, column: number): Promise<Element | null> => {
    const cell = await fetch(turn, COM.IUIAutomationGridPattern.GetItem, pattern, row, column);
    return cell ? realized(turn, client, new Element(cell)) : null;
  };
  const rowAt = async (row: number): Promise<string[]> => {
    const texts: string[] = [];
    while (texts.length < width) {
      const cell = await cellAt(row, texts.length);
      texts.push(cell ? await wordingOf(turn, client, cell, true) : "");
    }
    return texts;
  };

  // A page counts its row of headers among the rows. Another grid might scroll to its top for the question.
  const mayAsk = height > 0 && !profileOf(grid).scrollsToGiveCells;
  const corner = mayAsk ? await cellAt(0, 0).catch(unlessStale) : null;
  const skip = corner && roleOf(corner) === "columnheader" ? 1 : 0;
  const headers = (await (skip ? rowAt(0) : titlesOf(turn, client, grid, columns)).catch(unlessStale)) ?? [];
  const wanted = Math.min(count, height - skip - from, Math.floor(GRID_CELLS / width));
  const rows = await rowsOf(wanted, (at) => rowAt(skip + from + at));
  return rows && { headers, rows, total: height - skip, ...(columns > width && { columns }) };
}
