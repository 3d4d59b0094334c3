/** What a browser tells of a page's elements besides their roles: which take clicks, which flow as text, what the code calls them. */
import { clueOf } from "../../streams/clues.js";
import type { Role, State } from "../../streams/model.js";
import { NODE_TEXT_CHARS, type Node } from "../../streams/ports.js";
import { cut } from "../../streams/text.js";
import { tidy } from "./content.js";
import type { Subject } from "./sight.js";
import { has, R, RELATION, ROWS, S } from "./vocabulary.js";

/** A script can make any of these take clicks. */
const INERT: readonly Role[] = [
  ...ROWS,
  "group",
  "paragraph",
  "heading",
  "text",
  "image",
  "canvas",
  "list",
  "table",
  "columnheader",
  "rowheader",
];
/** Most pages listen for clicks on these, and a label only passes a click on. */
const LISTENERS = ["html", "body", "label"];

const SHAPES = ["circle", "ellipse", "rect", "polygon", "polyline", "line"];

export interface PageTraits extends Pick<Node, "caption" | "clue" | "url" | "inline"> {
  takesClicks?: boolean;
  states: Partial<Record<State, boolean>>;
}

/** Whether it is a stretch of a page's text. */
export function isSpan({ basics, above }: Subject): boolean {
  return above?.inPage === true && basics.role === R.static && basics.name !== "";
}

async function takesClicks(subject: Subject, isEmpty: Promise<boolean>): Promise<boolean> {
  const { element, role, basics } = subject;
  if (!INERT.includes(role) || has(basics.states, S.selectable)) return false;
  // A list that takes the focus is a control, whose items take the clicks.
  if (role === "list" && has(basics.states, S.focusable)) return false;
  // The action of an element that only lies within one that takes clicks is called `clickAncestor`.
  const action = await element.call<string>("Action", "GetName", "i", 0);
  // A slider's handle takes the focus and has nothing in it, and the track hears its clicks.
  const isHandle = role === "group" && has(basics.states, S.focusable) && (await isEmpty);
  if (action !== "click" && !isHandle && !has(basics.states, S.editable)) return false;
  const { tag = "" } = await element.attributes();
  if (action !== "click" && !isHandle) return tag === "input";
  return !LISTENERS.includes(tag) || (tag === "label" && (await element.related(RELATION.labelFor)).length === 0);
}

/** Undefined unless it is the document of a page or a frame. */
export async function addressOf({ element, basics }: Subject): Promise<string | undefined> {
  const { addressAttribute } = element.profile;
  if (!addressAttribute || basics.role !== R.documentWeb) return undefined;
  const address = await element.call<string>("Document", "GetAttributeValue", "s", addressAttribute);
  return address && cut(address, NODE_TEXT_CHARS);
}

/** `isEmpty` tells whether it has no children. */
export async function pageTraitsOf(subject: Subject, isEmpty: Promise<boolean>): Promise<PageTraits> {
  const { element, role, basics, above } = subject;
  if (isSpan(subject)) {
    const struck = above?.struck || (basics.name.trim() !== "" && (await element.styleAt(0)).struck);
    return { inline: true, states: { struck } };
  }
  const isLabel = basics.role === R.label;
  const isNameless = basics.name === "" && !isLabel && !["paragraph", "row", "cell", "listitem"].includes(role);
  const isActive = has(basics.states, S.active);
  const [clicks, attributes, url] = await Promise.all([
    // Only Gecko tells which labels have a control, hidden or not.
    (!isLabel || element.profile.lacksTextElements) && takesClicks(subject, isEmpty),
    isNameless || isActive || role === "columnheader" ? element.attributes() : undefined,
    role === "link" ? element.call<string>("Hyperlink", "GetURI", "i", 0) : undefined,
  ]);
  const { display, current = "false", sort = "none" } = attributes ?? {};
  const isOption = ROWS.includes(role) && has(basics.states, S.selectable);
  const states = {
    current: current !== "false",
    active: isOption && role === "listitem" && (has(basics.states, S.focused) || (isActive && current === "false")),
    sorted: sort !== "none",
    ascending: sort === "ascending",
    descending: sort === "descending",
  };
  const traits: PageTraits = { takesClicks: clicks, states };
  if (url) traits.url = cut(url, NODE_TEXT_CHARS);
  if ((role === "group" || role === "text") && !isLabel && display === "inline") traits.inline = true;
  if (basics.name === "" && (clicks || role === "image" || !INERT.includes(role) || (isNameless && (await isEmpty)))) {
    const { src, id, class: classes, tag = "" } = await element.attributes();
    traits.clue = clueOf({ file: src, id, classes }) ?? (SHAPES.includes(tag) ? tag : undefined);
    if (clicks || role === "link") traits.caption = tidy(await element.description()) || undefined;
  }
  return traits;
}
