/** Mends the children of a toolkit that lists them raw and calls them all visible. Only a hit test shows what is on top. */

import { intersect } from "../../streams/geometry.js";
import type { Rect, Role } from "../../streams/model.js";
import { type Accessible, type Listing, MAX_DEPTH } from "./accessible.js";
import { verticalBar } from "./scroll.js";
import { isDisabled, R } from "./vocabulary.js";

/** A list view makes no more rows than about this, however long it is. */
const ROWS_KEPT_READY = 200;
/** A list view is in its scroll area, or in a column view that is. */
const MAX_STEPS_TO_BAR = 3;

/** What is listed of an element's children. */
export async function refine(parent: Accessible, role: Role, children: Accessible[]): Promise<Listing> {
  if (children.length === 0) return { children };
  if (role === "list" || role === "table") return withoutSpares(parent, children);
  if (role === "textbox") {
    // Its context menu, and nothing that might repeat its text.
    const roles = await Promise.all(children.map((child) => child.role()));
    return { children: children.filter((_, index) => roles[index] === R.menu) };
  }
  // A stack lists its pages' contents, and gives the pages themselves only by index.
  if (role !== "group" || (await parent.child(0))?.id === children[0]?.id) return { children };
  const pages = await Promise.all(children.map((_, index) => parent.child(index)));
  return { children: pages.filter((page) => page !== undefined) };
}

/** Whether a page of a stack or notebook is the one that is shown. */
export async function isTopPage(page: Accessible): Promise<boolean> {
  const [stack, content] = await Promise.all([page.parent(), page.child(0)]);
  const area = await content?.extents();
  if (!stack || !content || !area) return false;
  return (await stack.childCount()) === 1 || isOnTop(stack, content, area);
}

async function isOnTop(container: Accessible, child: Accessible, area: Rect): Promise<boolean> {
  const point = { x: area.x + (area.width >> 1), y: area.y + (area.height >> 1), width: 1, height: 1 };
  const test = (): Promise<Accessible | undefined> => container.at(point.x, point.y);
  // The text in an entry is never listed, so there only its border can be hit.
  const hit =
    (await test()) ?? (await uncover(child, point, MAX_DEPTH).then(test)) ?? (await container.at(area.x + 2, point.y));
  // Nothing that is disabled can be hit.
  if (!hit || hit.id === container.id) return isDisabled((await child.states()) ?? []);
  for await (const { id } of hit.lineage()) {
    if (id === child.id) return true;
    if (id === container.id) break;
  }
  return false;
}

/** A hit test finds only widgets that have been listed before. */
async function uncover(element: Accessible, point: Rect, depth: number): Promise<void> {
  const enter = async (child: Accessible): Promise<void> => {
    const area = await child.extents();
    if (area && intersect(area, point)) await uncover(child, point, depth - 1);
  };
  if (depth > 0) await Promise.all((await element.children()).map(enter));
}

/** A list view's rows that are out of view have no area, or the one that they had last. */
async function withoutSpares(list: Accessible, rows: Accessible[]): Promise<Listing> {
  const [view, ...areas] = await Promise.all([list, ...rows].map((element) => element.extents()));
  const inOrder = (area: Rect | undefined, index: number): boolean => {
    const before = areas[index - 1];
    return area !== undefined && (!before || (area.y >= before.y && !intersect(area, before)));
  };
  if (!view || areas.every(inOrder)) return { children: rows };

  const shown = await Promise.all(
    rows.map((row, index) => {
      const area = areas[index] && intersect(areas[index], view);
      return area && isOnTop(list, row, area);
    }),
  );
  const children = rows.filter((_, index) => shown[index]);
  if (rows.length < ROWS_KEPT_READY) return { children, rows: rows.length };
  const [first, second] = areas.filter((_, index) => shown[index]);
  const pitch = first && second ? second.y - first.y : 0;
  return { children, rows: Math.max(rows.length, pitch > 0 ? Math.round((await heightOf(list)) / pitch) : 0) };
}

/** No count of rows is given, but the scroll bar spans them all. */
async function heightOf(list: Accessible): Promise<number> {
  let steps = 0;
  for await (const ancestor of list.lineage()) {
    const bar = await verticalBar(ancestor);
    if (bar) return (await bar.get<number>("Value", "MaximumValue")) ?? 0;
    if (++steps === MAX_STEPS_TO_BAR) break;
  }
  return 0;
}
