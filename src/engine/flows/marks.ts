/** Says which element a step is for, in a way that holds when its ref is gone. */
import { anywhere, pathTo, toldHint, type View, walk, wordingOf } from "../../../streams/mirror/view.js";
import { ROW_ROLES, type Role } from "../../../streams/model.js";
import { cut, quote } from "../../../streams/text.js";
import { pageAround } from "../query/page.js";
import { COLLECTIONS, containerAround, inViewOf } from "../query/rows.js";
import { parseSelector, select } from "../query/selector.js";
import { hintText } from "../render/lines.js";
import type { Found } from "../windows/look.js";
import type { Marks, Seen } from "./step.js";

const CONTAINERS: ReadonlySet<Role> = new Set(["group", "form", "dialog", "alert", "toolbar"]);
const WORDS: ReadonlySet<Role> = new Set(["text", "heading", "paragraph"]);
/** The names of these are what the person works on, and differ from run to run. */
const DATA: ReadonlySet<Role> = new Set([...ROW_ROLES, ...WORDS, "document", "terminal", "table", "tab"]);
const MARK_CHARS = 80;
const SAYS_CHARS = 300;

/** An element, in the view that its window had at that time. */
export interface Sighted extends Found {
  root: View;
}

export function everythingIn({ mirror, root }: Omit<Sighted, "view">): Sighted[] {
  const all: Sighted[] = [];
  walk(root, (view) => all.push({ mirror, root, view }));
  return all;
}

export const ancestorsOf = ({ root, view }: Sighted): View[] => pathTo(root, view.ref)?.slice(0, -1) ?? [];

/** Its role, and its name or else its hint. */
export function ownSelector(view: View): string {
  const [words, hint] = [wordingOf(view), toldHint(view)];
  return view.role + (words ? ` ${quote(words)}` : hint ? ` ${hintText(hint)}` : "");
}

export const isNameless = (view: View): boolean => ownSelector(view) === view.role;

export function focusSelector(view: View): string {
  return DATA.has(view.role) ? view.role : ownSelector(view);
}

export function marksOf(all: readonly Sighted[], found: Sighted): Marks {
  const { mirror, view } = found;
  const above = ancestorsOf(found);
  const at = all.findIndex((each) => each.view.ref === view.ref);
  const isNeighbour = ({ view: other }: Sighted): boolean =>
    wordingOf(other) !== "" && !above.includes(other) && !pathTo(view, other.ref);
  const nameOf = (other: View | undefined): string | undefined => other && cut(wordingOf(other), MARK_CHARS);
  return {
    id: mirror.tree?.node(view.id)?.automationId,
    in: nameOf(above.findLast(({ role, name }) => name !== "" && CONTAINERS.has(role))),
    after: nameOf(all.slice(0, at).findLast(isNeighbour)?.view),
    before: nameOf(all.slice(at + 1).find(isNeighbour)?.view),
  };
}

/** The first name in the element's row, unless that is its own. */
function rowNameOf(all: readonly Sighted[], found: Sighted): string | undefined {
  const { mirror, view } = found;
  const { tree } = mirror;
  if (!tree?.node(view.id) || ![...ancestorsOf(found), view].some(({ role }) => ROW_ROLES.has(role))) return undefined;
  const holders = containerAround(tree, view.id, inViewOf(all));
  const ids = new Set(holders.flatMap((id) => [id, ...tree.descendants(id).map((node) => node.id)]));
  const first = all.find((each) => ids.has(each.view.id) && each.view.name !== "" && each.view.ref !== view.ref)?.view;
  return first && first.name !== view.name ? first.name : undefined;
}

export function matchesOf(all: readonly Sighted[], selector: string): Sighted[] {
  try {
    return select(all, parseSelector(selector));
  } catch {
    // It names too many containers to look in each.
    return [];
  }
}

/** The shortest selector that means only this element. A row's button goes by its row, also while it is the only one. */
export function describe(found: Sighted): { selector: string; marks: Marks } {
  const { view } = found;
  const all = everythingIn(found);
  const own = ownSelector(view);
  const marks = marksOf(all, found);
  const row = rowNameOf(all, found);
  const inRow = row === undefined ? [] : [`row ${quote(row)} > ${own}`];
  const holders = ancestorsOf(found).filter(({ name, role }) => name !== "" && !DATA.has(role));
  const choices = [
    ...(DATA.has(view.role) && !isNameless(view) ? [own, ...inRow] : [...inRow, own]),
    ...holders.toReversed().map((holder) => `${ownSelector(holder)} > ${own}`),
  ];
  const isOnlyOne = (selector: string): boolean => {
    const matches = matchesOf(all, selector);
    return matches.length === 1 && matches[0]?.view.ref === view.ref;
  };
  const selector = choices.find(isOnlyOne);
  if (selector) return { selector, marks: { ...marks, ...(isNameless(view) && { of: 1 }) } };
  const alike = matchesOf(all, own);
  const nth = alike.findIndex((each) => each.view.ref === view.ref) + 1;
  return { selector: nth > 0 ? `${own} #${nth}` : own, marks: { ...marks, of: alike.length } };
}

const takesInput = anywhere(({ editable, role }) => editable || COLLECTIONS.has(role) || role === "tab");

/** The words of the message box that the element is in, or that the window is. Its OK may answer any question. */
export function messageAround(found: Omit<Sighted, "view"> & { view?: View }): string | undefined {
  const { mirror, root, view } = found;
  const inner = view && ancestorsOf({ ...found, view }).findLast(({ role }) => role === "dialog" || role === "alert");
  const box = inner ?? (mirror.window.kind === "dialog" ? root : undefined);
  if (!box || takesInput(box)) return undefined;
  const words = everythingIn({ mirror, root: box }).flatMap((each) =>
    WORDS.has(each.view.role) ? each.view.name : [],
  );
  return cut([inner?.name ?? "", ...words].join(" ").trim(), SAYS_CHARS);
}

/** A query or a fragment may hold a token, so neither is kept. */
export function addressAround(found: Found): Seen["page"] {
  const url = pageAround(found)?.url;
  if (!url || !URL.canParse(url)) return undefined;
  const { protocol, host, pathname } = new URL(url);
  return protocol === "data:" ? undefined : `${protocol}//${host}${pathname}`;
}
