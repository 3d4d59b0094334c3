/**
 * Selecting a phrase in a PDF viewer. Evince's own operation selects from one corner of the letters to the other, and
 * those corners often lie in the lines above and below. Where it selects too much, the pointer is dragged over the phrase.
 */
import { DeskError, hasCode } from "../../../streams/errors.js";
import { contains } from "../../../streams/geometry.js";
import { pathTo, type View } from "../../../streams/mirror/view.js";
import type { Point } from "../../../streams/model.js";
import type { NodeId } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";
import type { LookingCall } from "../call/call.js";
import { aim, areaInView, type Spot } from "../input/aim.js";
import { takeFocus } from "../input/focus.js";
import { tap } from "../input/keys.js";
import { reach } from "../input/mouse.js";
import { operate } from "../input/operate.js";
import { straightLegs } from "../input/path.js";
import type { Delivery } from "../pipeline/delivery.js";
import type { Plan } from "../pipeline/plan.js";
import { MAX_TEXT_CHARS, ownText } from "../query/text.js";
import { elementLabel } from "../render/lines.js";
import { type Found, until } from "../windows/look.js";
import { hold } from "./drag.js";
import { spelling } from "./spelling.js";

const DWELL_MS = 60;
const DRAG_MS = 200;
/** A press that moves less than the toolkit's threshold is a click, which would follow a link. */
const DETOUR_PX = 24;
/** The viewer tells of its new selection within this time. */
const SELECTION_MS = 3000;

const isPage = ({ facts }: View): boolean => !!facts?.page;

/** It is a viewer's document, or a page of one. */
export const hasPages = (view: View): boolean => isPage(view) || view.children.some(isPage);

/** A phrase as its page spells it. */
interface Passage {
  page: Found;
  text: string;
  /** How many characters of the page come before it. */
  start: number;
}

async function findPassage(call: LookingCall, { mirror, view }: Found, phrase: string): Promise<Passage> {
  const pages = (isPage(view) ? [view] : view.children.filter(isPage)).map((page) => ({ mirror, view: page }));
  const texts: string[] = [];
  for (const page of pages) texts.push(await ownText(call, page));
  try {
    // The mark between two pages is no white space, so no phrase runs from one to the next.
    const text = spelling(texts.join("\0"), phrase, elementLabel(view));
    const at = texts.findIndex((each) => each.includes(text));
    const start = [...(texts[at] ?? "").slice(0, texts[at]?.indexOf(text))].length;
    return { page: pages[at] as Found, text, start };
  } catch (error) {
    if (!hasCode(error, "not_found") || !texts.includes("")) throw error;
    const message = `The pages of ${elementLabel(view)} that give text don't hold that phrase. The others are pictures, or are still being loaded.`;
    throw new DeskError("incomplete", message);
  }
}

/** Just inside the left edge of the first letter, and the right edge of the last. */
async function endsOf(call: LookingCall, { page, text, start }: Passage): Promise<[Point, Point]> {
  const { accessibility } = call.desktop.backend;
  const { mirror, view } = page;
  const letters: NodeId[] = [];
  for (const at of [start, start + [...text].length - 1])
    letters.push(...((await accessibility.children(mirror.window.id, view.id, at, 1, call.signal)) ?? []));
  const [first, last] = await accessibility
    .locate(mirror.window, letters, call.signal)
    .finally(() => accessibility.release(mirror.window.id, letters, NEVER_ABORTED));
  const document = (mirror.view && pathTo(mirror.view, view.ref)?.at(-2)) ?? view;
  const area = await areaInView(call, { mirror, view: document });
  const ends = [first, last].flatMap((place, isLast) =>
    place ? { x: place.rect.x + isLast * (place.rect.width - 1), y: place.rect.y + (place.rect.height >> 1) } : [],
  );
  if (ends.length === 2 && area && ends.every((end) => contains(area, end))) return ends as [Point, Point];
  throw new DeskError("covered", "That phrase does not fit into the view. Zoom out, or pass a shorter one.");
}

async function dragOver(delivery: Delivery, passage: Passage): Promise<void> {
  const { window } = passage.page.mirror;
  const [from, to] = await endsOf(delivery, passage);
  const spotAt = (point: Point): Spot => ({ point, window, label: "the phrase", named: true });
  await aim(delivery, spotAt(to));
  await reach(delivery, spotAt(from));
  const legs = straightLegs([from, { x: from.x + DETOUR_PX, y: from.y }, to], DRAG_MS);
  const rest = (): Promise<void> => delivery.desktop.backend.windows.ping(window.id, delivery.signal);
  const way = { path: legs.flat(), legs: legs.map((leg) => leg.length), rest, ms: DRAG_MS };
  await hold(delivery, { ...way, button: "left", pickupMs: DWELL_MS, dropMs: DWELL_MS });
}

/** Without a phrase, all of the document. */
export async function planSelectInViewer(call: LookingCall, found: Found, phrase?: string): Promise<Partial<Plan>> {
  const label = elementLabel(found.view);
  if (phrase === undefined) {
    if (isPage(found.view)) throw new DeskError("invalid", `Pass a phrase of ${label}, or the document as target.`);
    return {
      summary: () => `selected all in ${label}`,
      foreground: (delivery) =>
        takeFocus(delivery, found).then(() => tap(delivery, { modifiers: ["Control"], key: "a" })),
    };
  }
  const passage = await findPassage(call, found, phrase.trim());
  const { page, text } = passage;
  const ask = (delivery: Delivery): Promise<void> => operate(delivery, page, { kind: "select_text", text });
  let selected = "";
  const isSelected = async (): Promise<true | undefined> => {
    const { mirror, view } = page;
    const field = await call.desktop.backend.accessibility.field(
      mirror.window.id,
      view.id,
      MAX_TEXT_CHARS,
      call.signal,
    );
    selected = typeof field?.selected === "object" ? field.text.slice(field.selected.start, field.selected.end) : "";
    return selected === text || undefined;
  };
  return {
    summary: () => `selected ${quote(text)} on page ${page.view.facts?.page} of ${label}`,
    pattern: ask,
    // Asking also brings the phrase into view, and ends the old selection, which a press would pick up.
    foreground: (delivery) =>
      ask(delivery).catch((error) =>
        hasCode(error, "unsupported") ? dragOver(delivery, passage) : Promise.reject(error),
      ),
    async verify() {
      if (await until(call, SELECTION_MS, isSelected)) return "verified";
      throw new DeskError("unverified", `The viewer has selected ${quote(selected)}. Zoom in, and call again.`);
    },
  };
}
