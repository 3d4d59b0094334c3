/** Spreadsheets, by the Spreadsheet and SpreadsheetItem patterns that Microsoft documents for Excel. */
import { GRID_CELLS, GRID_COLUMNS, type Grid, type Node } from "../../../streams/ports.js";
import { type Area, addressOf, positionOf } from "../../../streams/sheet.js";
import { COM, fetch } from "../com/calls.js";
import type { Client } from "../com/client.js";
import { Element } from "../com/element.js";
import { withBstr } from "../com/variants.js";
import type { Turn } from "../lane.js";
import { clip } from "../tree.js";
import { rowsOf } from "./grid.js";

export const isSheet = (element: Element): boolean => element.is("IsSpreadsheetPatternAvailable");

/** A sheet lists only its cells in view, and doesn't tell how far its data goes. */
export function asSheet(element: Element, rows = element.number("GridRowCount") ?? 0): Partial<Node> {
  return { sheet: { fillsWith: "Control" }, rows, scrollsToRead: true };
}

/** Some versions of Excel call a cell `"B" 2`, so that a screen reader spells its column. */
export function addressIn(name: string): string {
  const position = positionOf(name.replace(/[" ]/g, ""));
  return position ? addressOf(position) : name;
}

/** Implements `Accessibility.cells`. */
export async function sheetCells(
  turn: Turn,
  client: Client,
  sheet: Element,
  { first, last }: Area,
  formulas: boolean,
): Promise<Grid | null> {
  const pattern = isSheet(sheet) && (await sheet.pattern(turn, "Spreadsheet"));
  if (!pattern) return null;
  const cellAt = (row: number, column: number): Promise<bigint | null | undefined> =>
    withBstr(addressOf({ row, column }), (name) =>
      fetch(turn, COM.IUIAutomationSpreadsheetPattern.GetItemByName, pattern, name),
    );
  if (!(await cellAt(last.row, last.column))) return null;
  const columns = last.column - first.column + 1;
  const width = Math.min(columns, GRID_COLUMNS);
  const rowAt = async (at: number): Promise<string[]> => {
    const texts: string[] = [];
    while (texts.length < width) {
      const pointer = await cellAt(first.row + at, first.column + texts.length);
      const cell = pointer ? await new Element(pointer).update(turn, client.requests.entry) : null;
      const formula = formulas ? cell?.string("SpreadsheetItemFormula") : "";
      texts.push(clip(formula ? `=${formula.replace(/^=/, "")}` : (cell?.string("ValueValue") ?? "")));
    }
    return texts;
  };
  const rows = await rowsOf(Math.min(last.row - first.row + 1, Math.floor(GRID_CELLS / width)), rowAt);
  return rows && { headers: [], rows, total: last.row + 1, ...(columns > width && { columns }), sheet: true };
}
