/** Brings an element into view. Only browsers do that on request: elsewhere its scroll bars are moved. */
import { setTimeout as delay } from "node:timers/promises";
import { intersect } from "../../streams/geometry.js";
import type { Rect } from "../../streams/model.js";
import { type Accessible, SCREEN_COORDS } from "./accessible.js";
import { R, SCROLL } from "./vocabulary.js";

/** A scroll area has its content, its bars and little else. */
const MAX_PARTS = 5;
const MAX_PAGES = 500;
/** GTK 4 moves the content with its next frame. */
const FRAME_MS = 16;
const MAX_FRAMES = 30;

export async function scrollIntoView(element: Accessible): Promise<boolean> {
  if (await element.request("Component", "ScrollTo", "u", SCROLL.anywhere)) return true;
  let shown = false;
  for await (const ancestor of element.lineage()) {
    const [bar, view] = await Promise.all([verticalBar(ancestor), ancestor.extents()]);
    if (bar && view && ancestor.id !== element.id) shown = (await centre(element, bar, view)) || shown;
  }
  return shown;
}

/** Goes by the row's share of the table, so rows of unequal heights leave it only near. */
export async function scrollToRow(table: Accessible, row: number): Promise<boolean> {
  const around = table.profile.wrapsScrollBars ? table : await table.parent();
  const [bar, rows = 0] = await Promise.all([around && barAmong(around), table.get<number>("Table", "NRows")]);
  const most = await bar?.get<number>("Value", "MaximumValue");
  if (!bar || !most || rows === 0) return false;
  // The bar's range leaves the view out, so the row comes to stand at that same share of the view.
  return bar.setNumber(Math.round((most * (row + 0.5)) / rows));
}

/** Only a browser does this, for what is in its page. */
export async function scrollToMiddle(element: Accessible, page: Accessible | undefined): Promise<boolean> {
  const [area, view] = await Promise.all([element.extents(), page?.extents()]);
  if (!area || !view) return false;
  const y = view.y + Math.max(0, (view.height - area.height) >> 1);
  return element.request("Component", "ScrollToPoint", "uii", SCREEN_COORDS, area.x, y);
}

/** The scroll bars among an element's children. */
export async function scrollBarsIn(holder: Accessible | undefined): Promise<Accessible[]> {
  const parts = (await holder?.children()) ?? [];
  const roles = await Promise.all(parts.map((part) => part.role()));
  return parts.filter((_, at) => roles[at] === R.scrollBar);
}

/** The element that holds the value of this scroll area's vertical bar. */
export async function verticalBar(area: Accessible): Promise<Accessible | undefined> {
  const { wrapsScrollBars } = area.profile;
  if (wrapsScrollBars ? (await area.childCount()) > MAX_PARTS : (await area.role()) !== R.scrollPane) return undefined;
  return barAmong(area);
}

async function barAmong(area: Accessible): Promise<Accessible | undefined> {
  const { wrapsScrollBars, scrollValueInChild } = area.profile;
  for (const part of await area.children()) {
    const bar = wrapsScrollBars ? await part.child(0) : part;
    const [role, extents] = await Promise.all([bar?.role(), bar?.extents()]);
    if (role === R.scrollBar && extents && extents.height > extents.width) {
      return scrollValueInChild ? part.child(0) : bar;
    }
  }
  return undefined;
}

async function centre(element: Accessible, bar: Accessible, view: Rect): Promise<boolean> {
  const get = async (name: string): Promise<number> => (await bar.get<number>("Value", name)) ?? 0;
  const [start, least, most] = await Promise.all([get("CurrentValue"), get("MinimumValue"), get("MaximumValue")]);
  const moveTo = (value: number): Promise<boolean> => bar.setNumber(Math.min(Math.max(Math.round(value), least), most));

  let area = await element.extents();
  // An element that has no place while it is out of view is looked for page by page.
  const pages = element.profile.placesOnlyInView ? Math.min((most - least) / view.height + 1, MAX_PAGES) : 0;
  for (let page = 0; !area && page < pages; page++) {
    await moveTo(least + page * view.height);
    area = await element.extents();
  }
  if (!area) {
    if (pages > 0) await moveTo(start);
    return false;
  }
  if (intersect(area, view)?.height === area.height) return true;

  const margin = Math.max(0, (view.height - area.height) / 2);
  if (!(await moveTo((await get("CurrentValue")) + area.y - view.y - margin))) return false;
  for (let frame = 0; frame < MAX_FRAMES && (await element.extents())?.y === area.y; frame++) await delay(FRAME_MS);
  return true;
}
