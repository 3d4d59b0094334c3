/** A grid's rows by number. A provider that makes its rows on demand may scroll to give one. */
import { GRID_CELLS, GRID_COLUMNS, type Grid } from "../../../streams/ports.js";
import { COM, fetch } from "../com/calls.js";
import type { Client } from "../com/client.js";
import { C } from "../com/declarations.js";
import { Element } from "../com/element.js";
import type { Turn } from "../lane.js";
import { clip, GRID_MS } from "../tree.js";
import { contentOf, isSecret, unlessStale } from "./describe.js";
import { roleOf } from "./roles.js";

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
  const parts: string[] = [];
  const children = await element.children(turn, client.anything, client.requests.full).catch(unlessStale);
  for (const child of children?.slice(0, MAX_PARTS) ?? [])
    parts.push(await wordingOf(turn, client, child, fields, depth - 1));
  return clip(parts.filter(Boolean).join(" "));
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
    return cell ? new Element(cell).update(turn, client.requests.full) : null;
  };
  const rowAt = async (row: number): Promise<string[]> => {
    const texts: string[] = [];
    while (texts.length < width) {
      const cell = await cellAt(row, texts.length).catch(unlessStale);
      texts.push((cell && (await wordingOf(turn, client, cell, true).catch(unlessStale))) ?? "");
    }
    return texts;
  };

  const started = performance.now();
  // A page counts its row of headers among the rows.
  const corner = height > 0 ? await cellAt(0, 0).catch(unlessStale) : null;
  const skip = corner && roleOf(corner) === "columnheader" ? 1 : 0;
  const headers = skip ? await rowAt(0) : [];
  const rows: string[][] = [];
  const wanted = Math.min(count, height - skip - from, Math.floor(GRID_CELLS / width));
  while (rows.length < wanted && (rows.length === 0 || performance.now() - started < GRID_MS)) {
    rows.push(await rowAt(skip + from + rows.length));
  }
  return { headers, rows, total: height - skip, ...(columns > width && { columns }) };
}
