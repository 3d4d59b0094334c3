/** Makes rows of repeated groups, such as mails, posts and cards, which are often built from plain containers. */
import { isField } from "./captions.js";
import type { Part } from "./part.js";
import { isActionable, isLabel, type View } from "./view.js";

/** A group with more elements than this is a part of the window, and no row. */
const MAX_ELEMENTS = 30;
/** So many groups must have the same shape before that alone makes them rows. */
const MIN_ALIKE = 3;
/** Under a heading of this level or a higher one, a shared control such as "Edit" doesn't make a group a row. */
const SECTION_LEVEL = 2;

/** All of these elements and those in them, or undefined if they are too many for a row, or hold rows. */
export function contentsOf(views: readonly View[], all: View[] = []): View[] | undefined {
  for (const view of views) {
    if (view.role === "row" || all.push(view) > MAX_ELEMENTS || !contentsOf(view.children, all)) return undefined;
  }
  return all;
}

/** A row goes by its first words. Where it begins with them as a plain text, the row's line stands for that. */
export function rowOf(children: readonly View[]): Pick<View, "role" | "name" | "children" | "pieces"> | undefined {
  const title = children.find((child) => child.name && (["heading", "link"].includes(child.role) || isLabel(child)));
  if (!title || children.length < 2) return undefined;
  const row = { role: "row", name: title.name, children } as const;
  if (title !== children[0] || !isLabel(title) || title.states.includes("struck")) return row;
  return { ...row, children: children.slice(1), pieces: [title, ...(title.pieces ?? [])] };
}

/** A group that may be a row. */
interface Card {
  /** What it would have in common with a sibling of its kind: each of its controls, and its shape. */
  controls: string[];
  shape?: string;
  row?: readonly View[];
}

const cards = new WeakMap<Part, Card | undefined>();

function describe({ node, views, inline }: Part): Card | undefined {
  const isPlain = !inline && (node.role === "group" || node.role === "paragraph");
  const all = isPlain && views.length > 1 && rowOf(views) && contentsOf(views);
  if (!all) return undefined;
  const isSection = views.some(({ facts }) => (facts?.level ?? Infinity) <= SECTION_LEVEL);
  const controls = all
    .filter((view) => !isSection && isActionable(view) && (view.name || view.hint))
    .map(({ role, name, hint }) => `${role} ${name || hint}`);
  // A form's lines and a text's sections are alike too.
  const isTelling = !views.some(isField) && (views.length > 2 || views.every(isLabel));
  return { controls: [...new Set(controls)], shape: isTelling ? String(views.map(({ role }) => role)) : undefined };
}

function asRow({ node, views, refs }: Part): View {
  const isOffscreen = views.every(({ states }) => states.includes("offscreen"));
  return {
    ref: refs.own(),
    id: node.id,
    ...(rowOf(views) as NonNullable<ReturnType<typeof rowOf>>),
    states: isOffscreen ? ["offscreen"] : [],
    actions: [],
    editable: false,
    multiline: false,
    holdsFocus: views.some((view) => view.holdsFocus),
  };
}

/** The views of each part. Groups that share a control, or enough of which have one shape, are a row each. */
export function withRows(parts: readonly Part[]): (readonly View[])[] {
  const counts = new Map<string | undefined, number>();
  const found = parts.map((part) => {
    if (part.views.length < 2) return undefined;
    if (!cards.has(part)) cards.set(part, describe(part));
    const card = cards.get(part);
    for (const trait of card ? [...card.controls, card.shape] : []) counts.set(trait, (counts.get(trait) ?? 0) + 1);
    return card;
  });
  const count = (trait?: string): number => (trait && counts.get(trait)) || 0;
  return parts.map((part, at) => {
    const card = found[at];
    if (!card || !(count(card.shape) >= MIN_ALIKE || card.controls.some((each) => count(each) > 1))) return part.views;
    card.row ??= [asRow(part)];
    return card.row;
  });
}
