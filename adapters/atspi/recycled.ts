/** A GTK 4 list has only the rows near the view. The others are read by scrolling to them, and back. */
import { setTimeout as delay } from "node:timers/promises";
import type { Grid } from "../../streams/ports.js";
import type { Accessible } from "./accessible.js";
import { barAround, layoutOf, type Placed, rowsInView } from "./raw-children.js";
import { roleOf } from "./vocabulary.js";

const SCROLLING_MS = 4000;
/** Rows get their new texts at once, and their new places with the next frame. */
const FRAME_MS = 16;
const MAX_FRAMES = 60;
const NUDGE_FRAMES = 5;

const isRow = async (element: Accessible | undefined): Promise<boolean> =>
  roleOf((await element?.role()) ?? 0, []) === "row";

/**
 * Implements `Accessibility.grid` for a list, or for the table around one. A row's number follows from its place, so
 * this is null unless all rows are equally high.
 */
export async function recycledRows(
  outer: Accessible,
  from: number,
  count: number,
  textOf: (cell: Accessible) => Promise<string>,
): Promise<Grid | null> {
  const [head, body, third] = await outer.children();
  const hasHeaders = !third && (await isRow(head)) && !!body && !(await isRow(body));
  const list = hasHeaders && body ? body : outer;
  const textsOf = async (row: Accessible): Promise<string[]> =>
    Promise.all(((await isRow(row)) ? await row.children() : [row]).map(textOf));
  const look = async (): Promise<Placed[]> => (await rowsInView(list, await list.children())).shown;
  const [bar, view, first] = await Promise.all([
    barAround(list),
    list.extents(),
    rowsInView(list, await list.children()),
  ]);
  const layout = layoutOf(first.shown);
  if (!bar || !view || !layout || first.isWhole) return null;
  const { pitch, across } = layout;
  const value = async (name: string): Promise<number> => Math.round((await bar.get<number>("Value", name)) ?? 0);
  const [home, height] = await Promise.all([value("CurrentValue"), value("MaximumValue")]);
  const lineOf = ({ area }: Placed, scrolled: number): number => (scrolled + area.y - view.y) / pitch;
  const margin = lineOf(first.shown[0] as Placed, home) - Math.round(lineOf(first.shown[0] as Placed, home));
  const fits = (shown: Placed[], scrolled: number): boolean =>
    shown.length > 0 &&
    shown.every(
      (each) => Math.abs(lineOf(each, scrolled) - margin - Math.round(lineOf(each, scrolled) - margin)) * pitch < 0.5,
    );
  if (!fits(first.shown, home)) return null;

  /** A look takes many calls, so one that a frame has cut in two lacks some of the rows. */
  const isUnbroken = (shown: Placed[]): boolean => {
    const top = shown[0]?.area.y ?? view.y;
    return (
      top - view.y < pitch &&
      shown.every(({ area }, at) => Math.round((area.y - top) / pitch) === Math.floor(at / across))
    );
  };
  const topOf = async ([top]: Placed[]): Promise<string> =>
    top ? JSON.stringify([top.area.y, await textsOf(top.row)]) : "";
  const homeTop = await topOf(first.shown);
  /** Until the list has been laid out again, whoever reads it would take the far rows for those in view. */
  const goHome = async (): Promise<void> => {
    await bar.setNumber(home);
    for (let frame = 0; frame < MAX_FRAMES && (await topOf(await look())) !== homeTop; frame++) await delay(FRAME_MS);
  };

  const rows: string[][] = [];
  let total = Math.round(height / pitch) * across;
  let at = home;
  try {
    for (const deadline = performance.now() + SCROLLING_MS; performance.now() < deadline; ) {
      const next = from + rows.length;
      if (rows.length >= count || next >= total) break;
      const goal = Math.max(0, Math.min(Math.floor(next / across) * pitch, height - view.height));
      // Scrolled by whole lines, the old places would fit as well as the new ones.
      await bar.setNumber(goal !== at && (goal - at) % pitch === 0 ? goal + (goal > 0 ? -1 : 1) : goal);
      at = await value("CurrentValue");
      let shown = await look();
      for (let frame = 0; !(fits(shown, at) && isUnbroken(shown)); frame++) {
        if (frame === MAX_FRAMES) return rows.length > 0 ? { headers: [], rows, total } : null;
        // After a long jump GTK may lay out no rows until the list moves once more.
        if (frame % NUDGE_FRAMES === NUDGE_FRAMES - 1)
          at = await bar.setNumber(at > 0 ? at - 1 : 1).then(() => value("CurrentValue"));
        shown = await delay(FRAME_MS).then(look);
      }
      const top = Math.round(lineOf(shown[0] as Placed, at) - margin) * across;
      if (top + shown.length > total - across) total = top + shown.length;
      if (next < top || next >= top + shown.length) break;
      rows.push(...(await Promise.all(shown.slice(next - top, from + count - top).map(({ row }) => textsOf(row)))));
    }
  } finally {
    if (at !== home) await goHome();
  }
  return { headers: hasHeaders && head ? await textsOf(head) : [], rows, total };
}
