/** Hints from pixels, for what can be clicked and is told apart by nothing else: the text on it, or its colour. */
import { centre, contains } from "../../../streams/geometry.js";
import type { Mirror } from "../../../streams/mirror/mirror.js";
import { anywhere, isActionable, toldHint, type View } from "../../../streams/mirror/view.js";
import type { Rect } from "../../../streams/model.js";
import type { DesktopCall } from "../call/call.js";
import { colourOf } from "./colours.js";

/** The most elements of a window, and lines of its OCR, that are looked at. */
const MAX_LOOKS = 200;

/** A clue that says only what shape a thing has, or that it stands for a colour, is of little use without the colour. */
const SHAPE = /\b(?:circle|ellipse|rect|polygon)\b/i;
const SWATCH = /\b(?:colou?r|swatch)\b/i;

/** A browser draws all boxes and radio buttons alike. */
const isBare = (view: View): boolean =>
  isActionable(view) &&
  !["checkbox", "radio"].includes(view.role) &&
  !(view.name || view.captioned) &&
  view.value === undefined &&
  !view.states.includes("offscreen");
const wantsLook = (clue: string): boolean => !clue || SHAPE.test(clue) || SWATCH.test(clue);
const holdsBare = anywhere(isBare);

interface Twins {
  /** Siblings that have the same clue, or none. */
  views: View[];
  inPage: boolean;
}

function twinsBelow({ children, role }: View, isInPage = false): Twins[] {
  const inPage = isInPage || role === "document";
  const holders = children.filter(holdsBare);
  const byClue = new Map<string, View[]>();
  for (const view of holders.filter((each) => isBare(each) && each.children.length === 0))
    byClue.set(toldHint(view), [...(byClue.get(toldHint(view)) ?? []), view].slice(0, MAX_LOOKS));
  const own = [...byClue].filter(([clue, views]) => wantsLook(clue) || views.length > 1);
  return [...own.map(([, views]) => ({ views, inPage })), ...holders.flatMap((each) => twinsBelow(each, inPage))];
}

/** A toolkit draws all its buttons in one colour, so outside a page only OCR's lines count, where the mirror has them. */
export async function addLooks({ desktop: { backend }, signal }: DesktopCall, mirror: Mirror): Promise<void> {
  const { view: root, window } = mirror;
  if (!root || mirror.problem || !holdsBare(root)) return;
  const lines = root.children.filter(({ ocr }) => ocr).slice(0, MAX_LOOKS);
  const groups = twinsBelow(root).filter(({ inPage }) => inPage || lines.length > 0);
  const views = groups.flatMap((group) => group.views).slice(0, MAX_LOOKS);
  if (views.length === 0) return;
  const ids = [...views, ...lines].map(({ id }) => id);
  // A hint is a help. A window that can't be seen or asked now is mapped without it.
  const [places, picture] = await Promise.all([
    backend.accessibility.locate(window, ids, signal).catch(() => []),
    groups.some(({ inPage }) => inPage) ? backend.capture.window(window.id, signal).catch(() => undefined) : undefined,
  ]);
  const rects = new Map(ids.map((id, at) => [id, places[at]?.rect]));
  const textOn = (area: Rect): string | undefined =>
    lines.find(({ id }) => rects.get(id) && contains(area, centre(rects.get(id) as Rect)))?.name;
  const looks = new Map<string, string | undefined>();
  for (const { views: twins, inPage } of groups) {
    const clue = toldHint(twins[0] as View);
    const seen = twins.map(({ id }) => {
      const area = rects.get(id);
      return area && (textOn(area) ?? (inPage && picture ? colourOf(picture, area, SWATCH.test(clue)) : undefined));
    });
    // What they all share adds nothing to a clue that says what they are.
    const tells = new Set(seen).size > 1 || (wantsLook(clue) && !clue.includes(seen[0] ?? ""));
    for (const [at, { id }] of twins.entries()) looks.set(id, tells ? seen[at] : undefined);
  }
  mirror.setLooks(looks);
}
