/** Finding a point of an element where a click reaches it, and nothing else. */
import { contains } from "../../../streams/geometry.js";
import { type View, walk } from "../../../streams/mirror/view.js";
import { type Point, type Rect, ROW_ROLES, type Role } from "../../../streams/model.js";
import type { NodeId } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";
import type { Call } from "../call/call.js";
import { elementLabel } from "../render/lines.js";
import { elementsOf, type Found } from "../windows/look.js";

/** Across and down, as parts of the element's size. They are tried in this order when its middle will not do. */
const OTHER_POINTS = [
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.05, 0.2],
  [0.95, 0.2],
  [0.05, 0.8],
  [0.95, 0.8],
] as const;
const BUTTONS: ReadonlySet<Role> = new Set(["button", "checkbox", "radio", "switch"]);
const MAX_INNER_BUTTONS = 20;
/** An ancestor up to so many times as high as the element is only its frame, and a click on it is one on the element. */
const FRAME_HEIGHTS = 4;
const MIN_HEIGHT_PX = 20;

export type Landing = { point: Point } | { /** What lies on top, in words. */ cover: string };

/** The places of the buttons in a row or tab, such as Delete or Close. A click there would not be one on the row. */
async function innerButtons({ desktop, signal }: Call, { mirror, view }: Found): Promise<Rect[]> {
  if (!ROW_ROLES.has(view.role) && view.role !== "tab") return [];
  const ids: NodeId[] = [];
  walk(view, ({ id, role, name }) => {
    if (BUTTONS.has(role) && name !== view.name && ids.length < MAX_INNER_BUTTONS) ids.push(id);
  });
  const places = ids.length > 0 ? await desktop.backend.accessibility.locate(mirror.window, ids, signal) : [];
  return places.flatMap((place) => place?.rect ?? []);
}

/** A cover without a name of its own goes by the first text in it. */
function describeCover({ mirror }: Found, line: NodeId[]): string {
  const shown = new Map(elementsOf([mirror]).map(({ view }) => [view.id, view]));
  const cover = line.map((id) => shown.get(id)).find((view): view is View => view !== undefined);
  if (cover && (cover.name || cover.actions.length > 0)) return elementLabel(cover);
  const inside = line.flatMap((id) => mirror.tree?.descendants(id) ?? []).find(({ name, hidden }) => name && !hidden);
  return inside ? `a layer that shows ${quote(inside.name, 60)}` : "a layer without text, such as a dialog's backdrop";
}

/** `area` is the part of the element that is in view, and `first` the best point in it. */
export async function landingIn(call: Call, found: Found, area: Rect, first: Point): Promise<Landing> {
  const { mirror, view } = found;
  if (view.ocr) return { point: first };
  const { accessibility } = call.desktop.backend;
  const others = OTHER_POINTS.map(([across, down]) => ({
    x: area.x + Math.floor(area.width * across),
    y: area.y + Math.floor(area.height * down),
  }));
  const buttons = await innerButtons(call, found);
  const besideButtons = [first, ...others].filter((point) => !buttons.some((rect) => contains(rect, point)));
  const ancestors = new Set(mirror.tree?.ancestors(view.id).map(({ id }) => id));
  let cover: NodeId[] | undefined;
  let onAncestor: { point: Point; id: NodeId } | undefined;
  for (const point of besideButtons.length > 0 ? besideButtons : [first, ...others]) {
    const line = await accessibility.hit(mirror.window, view.id, point, call.signal);
    const [top] = line;
    if (top === undefined || line.includes(view.id)) return { point };
    if (ancestors.has(top)) onAncestor ??= { point, id: top };
    else cover ??= line.filter((id) => !ancestors.has(id));
  }
  // A page also names an ancestor where the cover is hidden from accessibility, and that ancestor is then a large one.
  const [frame] = onAncestor ? await accessibility.locate(mirror.window, [onAncestor.id], call.signal) : [];
  const isClose = !!frame && frame.rect.height <= FRAME_HEIGHTS * Math.max(area.height, MIN_HEIGHT_PX);
  if (onAncestor && isClose) return { point: onAncestor.point };
  return { cover: describeCover(found, cover ?? []) };
}
