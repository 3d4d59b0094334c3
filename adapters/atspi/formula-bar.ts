/** LibreOffice tells a formula only up to its first range. Its formula bar shows all of the one under the cursor. */
import type { Grid } from "../../streams/ports.js";
import { areaOf, isCutFormula, type Position } from "../../streams/sheet.js";
import type { Accessible } from "./accessible.js";
import { below } from "./below.js";
import { ownText } from "./content.js";
import { has, R, S } from "./vocabulary.js";

/** A cell takes some 30 ms. The rows that there is no time for are left to the next call. */
const VISITING_MS = 4000;

/** Undefined while a cell is being edited, since the Name Box then shows no address. */
async function formulaBar(window: Accessible): Promise<{ line: Accessible; cursor: Position } | undefined> {
  for (const bar of await below(window, R.toolBar)) {
    const [box] = await below(bar, R.text);
    const cursor = box && areaOf(await ownText(box))?.first;
    const line = cursor && (await below(bar, R.paragraph))[0];
    if (line) return { line, cursor };
  }
  return undefined;
}

/** Mends the cut formulas in `grid`, which begins at `corner`. Moving the cursor would bring another window to the front. */
export async function completeFormulas(
  window: Accessible,
  sheet: Accessible,
  corner: Position,
  grid: Grid,
  signal: AbortSignal,
): Promise<void> {
  if (!grid.rows.flat().some(isCutFormula) || !has((await window.states()) ?? [], S.active)) return;
  const bar = await formulaBar(window);
  if (!bar) return;
  const visit = async ({ row, column }: Position): Promise<boolean> =>
    (await (await sheet.find("Table", "GetAccessibleAt", "ii", row, column))?.request("Component", "GrabFocus")) ??
    false;
  const deadline = performance.now() + VISITING_MS;
  try {
    for (const [down, cells] of grid.rows.entries()) {
      if (down > 0 && (signal.aborted || performance.now() > deadline)) {
        grid.rows.length = down;
        break;
      }
      for (const [across, text] of cells.entries()) {
        if (!isCutFormula(text) || !(await visit({ row: corner.row + down, column: corner.column + across }))) continue;
        const whole = await ownText(bar.line);
        if (whole.includes(text.slice(0, -1))) cells[across] = whole;
      }
    }
  } finally {
    await visit(bar.cursor);
  }
}
