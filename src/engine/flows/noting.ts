/** Writes down where a step happens, for the agent's actions and the person's alike. */
import { focusIn, isStatic, type View, wordingOf } from "../../../streams/mirror/view.js";
import type { Point, Rect, Role } from "../../../streams/model.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { isFileDialog } from "../actions/file-field.js";
import { addressAround, ancestorsOf, describe, focusSelector, messageAround, type Sighted } from "./marks.js";
import type { FlowStep } from "./step.js";
import type { Noted } from "./trail.js";

/** A click on one of these means the same wherever on it it lands. */
const WHOLE: ReadonlySet<Role> = new Set([
  ...(["button", "checkbox", "radio", "switch", "link", "menuitem", "tab", "combobox", "textbox"] as const),
  ...(["listitem", "treeitem", "row", "cell", "columnheader", "rowheader", "text", "heading"] as const),
]);

export const isWhole = (view: View): boolean => WHOLE.has(view.role) || view.states.includes("clickable");

/** A window with the view that it has at a step. It has none if it exposes no tree. */
export interface Setting {
  window: WindowInfo;
  content?: Omit<Sighted, "view">;
}

/** A step in a window, without a target yet. */
export function noteIn({ window, content }: Setting, step: FlowStep): Noted {
  const isDialog = window.kind === "dialog";
  const seen = { title: window.title, dialog: isDialog || undefined, says: content && messageAround(content) };
  return {
    step: { tool: step.tool, window: window.kind === "shell" ? window.title : window.app, ...step, seen },
    window: window.id,
    inFileDialog: isDialog && content && isFileDialog(content.mirror),
  };
}

/** A row without a name goes by the first thing in it that has one. */
function namedPart(found: Sighted): Sighted {
  const { role, name, children } = found.view;
  if (name !== "" || !["row", "listitem", "treeitem", "cell"].includes(role)) return found;
  const parts = children.map((view) => namedPart({ ...found, view }));
  return parts.find(({ view }) => view.name !== "" && (isStatic(view) || view.role === "cell")) ?? found;
}

/** The same step, for this element. */
export function aimedAt(noted: Noted, given: Sighted, key: "target" | "to_target" = "target"): Noted {
  const found = namedPart(given);
  const { selector, marks } = describe(found);
  // The tool itself finds a cell or a row that is out of view.
  const isFar = ancestorsOf(found).some(({ rows, sheet }) => rows !== undefined || sheet) && marks.of === undefined;
  const { seen, ...step } = noted.step;
  const own = isFar ? {} : { [key]: marks };
  if (key === "to_target") return { ...noted, step: { ...step, to_target: selector, seen: { ...seen, ...own } } };
  const around = { says: messageAround(found), page: addressAround(found) };
  const { tool, window, target: _, ...rest } = step;
  return {
    ...noted,
    step: { tool, window, target: selector, ...rest, seen: { ...seen, ...around, ...own } },
    ref: found.view.ref,
  };
}

/** The same step, for a point of its target, or of its window's content. `rect` is the place of that. */
export function pointedAt(noted: Noted, point: Point, rect: Rect, key: "target" | "to_target" = "target"): Noted {
  const { seen, ...step } = noted.step;
  const marks = { ...seen?.[key], size: [rect.width, rect.height] };
  const at = { [key === "target" ? "at" : "to_at"]: [point.x - rect.x, point.y - rect.y] };
  return { ...noted, step: { ...step, ...at, seen: { ...seen, [key]: marks } } };
}

/** The same step, for keys that go to whatever has the focus. */
export function atFocus(noted: Noted, { content }: Setting): Noted {
  const view = content && focusIn(content.root);
  if (!content || !view) return noted;
  const seen = { ...noted.step.seen, focus: focusSelector(view), page: addressAround({ ...content, view }) };
  return { ...noted, step: { ...noted.step, seen }, ref: view.ref };
}

/** The same step without its text, which was typed into a field for a secret. */
export function withoutText(noted: Noted, field: Sighted): Noted {
  const node = field.mirror.tree?.node(field.view.id);
  const hides = !!node?.states.includes("password") && !node.drawsText;
  const { window, submit, seen } = noted.step;
  const step = { tool: "type", window, ...(!hides && { clear: true }), submit, seen: { ...seen, focus: undefined } };
  const withheld = { from: hides ? "secret" : "input", label: wordingOf(field.view) || "password" } as const;
  return { ...aimedAt({ ...noted, step }, field), withheld };
}

/** A plain click as what it means: ticking a box, or choosing in a menu. `open` has the items of other menus that are unfolded. */
export function asMeant(noted: Noted, found: Sighted, open: View[] = []): Noted {
  const { view } = found;
  const { tool: _, ...step } = noted.step;
  if (["checkbox", "switch", "radio"].includes(view.role) && !view.states.includes("mixed")) {
    const action = view.states.includes("checked") && view.role !== "radio" ? "uncheck" : "check";
    return { ...noted, step: { tool: "act", ...step, action } };
  }
  const above = ancestorsOf(found);
  const isInPage = above.some(({ role }) => role === "document");
  if (view.role !== "menuitem" || view.name === "" || view.name.includes(">") || isInPage) return noted;
  const path = [...open, ...above.filter(({ role }) => role === "menuitem"), view].map(({ name }) => name);
  const leadsOn = view.children.length > 0 || view.states.some((each) => ["haspopup", "collapsed"].includes(each));
  const fromBar = open.length > 0 || above.some(({ role }) => role === "menubar");
  return { ...noted, menu: { path: [...new Set(path)], fromBar, leadsOn } };
}
