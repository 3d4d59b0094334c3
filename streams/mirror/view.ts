/**
 * The view: a window's tree as clients see it, without what tells a model nothing. Views are immutable and share
 * their unchanged subtrees, so a snapshot is free and comparing two costs as much as what changed.
 */
import { type Element, type ElementAction, type Role, STATES, type State } from "../model.js";
import type { Node, NodeId } from "../ports.js";
import { soundsSecret } from "../text.js";

export interface View {
  readonly ref: string;
  readonly id: NodeId;
  readonly role: Role;
  readonly name: string;
  readonly value?: string;
  readonly length?: number;
  readonly states: readonly State[];
  readonly actions: readonly ElementAction[];
  readonly children: readonly View[];
  readonly rows?: number;
  readonly editable: boolean;
  readonly multiline: boolean;
  /** It, or something in it, has the focus. */
  readonly holdsFocus: boolean;
  readonly unformatted?: true;
  readonly ocr?: true;
}

const MAX_ARGUMENTS = 10_000;

const roles = (...names: Role[]): ReadonlySet<Role> => new Set(names);

const DECORATION = roles("separator", "scrollbar");
/** Nameless, these only lay out their children. */
const LAYOUT = roles("group", "form", "toolbar", "tabpanel", "status", "text", "paragraph", "image", "window");
/** Nameless and empty, these say nothing. */
const HOLDERS = roles("menu", "menubar", "tablist", "list", "row", "heading", "alert", "tooltip");
/** Nameless, these are called by the text in them. */
const NAMED_BY_CONTENT = roles(
  "button",
  "link",
  "checkbox",
  "radio",
  "switch",
  "menuitem",
  "tab",
  "heading",
  "listitem",
  "treeitem",
  "cell",
  "columnheader",
  "rowheader",
);
const FIELDS = roles("textbox", "combobox", "spinbutton", "slider");
const LABELLED = roles(...FIELDS, "checkbox", "radio", "switch");

const isStatic = (view: View): boolean =>
  (view.role === "text" || view.role === "image" || view.role === "paragraph") &&
  !view.ocr &&
  view.children.length === 0 &&
  view.value === undefined;
const isLabel = (view: View | undefined): view is View => view?.role === "text" && isStatic(view);
const isInnerCell = (view: View): boolean => view.role === "cell" && !view.actions.includes("toggle");
const bare = (label: string): string => label.replace(/[\s:：*]+$/, "");

/**
 * Ties labels to fields among one container's children. A label that repeats its neighbour's name is left out. Nameless
 * fields take the text before them, but only if each has one: some toolkits list a grid backwards.
 */
function tieLabels(parts: (readonly View[])[]): readonly View[] {
  const only = parts.map((part) => (part.length === 1 ? part[0] : undefined));
  const wantsName = (view?: View): view is View => !!view && FIELDS.has(view.role) && !view.name && !view.multiline;
  const canName = only.every((view, at) => !wantsName(view) || isLabel(only[at - 1]));
  const repeats = (label: View, field?: View): boolean =>
    !!field && LABELLED.has(field.role) && bare(field.name) === bare(label.name);

  const kept = parts.map((part, at) => {
    const view = only[at];
    if (canName && wantsName(view)) return [named(view, bare(only[at - 1]?.name ?? ""))];
    return isLabel(view) && (repeats(view, only[at + 1]) || repeats(view, only[at - 1])) ? [] : part;
  });
  return joined(kept);
}

/** `concat` copies long parts many times faster than `flat` does, but takes only so many arguments. */
function joined(parts: (readonly View[])[]): readonly View[] {
  if (parts.length === 1) return parts[0] as readonly View[];
  return parts.length <= MAX_ARGUMENTS ? ([] as View[]).concat(...parts) : parts.flat();
}

function named(field: View, name: string): View {
  if (field.role !== "textbox" || !soundsSecret(name)) return { ...field, name };
  const states = STATES.filter((state) => state === "password" || field.states.includes(state));
  return { ...field, name, states, value: undefined, length: undefined };
}

/**
 * What stands for a node in its parent: itself, its children in its place, or nothing. `parts` is the same for each of
 * its children. `ref` is called only for a node that is shown.
 */
export function present(node: Node, parts: (readonly View[])[], ref: () => string, isRoot: boolean): readonly View[] {
  if (!isRoot && (node.hidden || DECORATION.has(node.role))) return [];
  let children = parts.length > 0 ? tieLabels(parts.filter((part) => part.length > 0)) : [];
  let name = node.name.trim();
  const silent = !isRoot && !name && !node.value && !node.length && !node.editable && node.actions.length === 0;
  if (silent && node.rows === undefined && (LAYOUT.has(node.role) || (HOLDERS.has(node.role) && children.length === 0)))
    return children;

  // GTK makes a cell of each thing drawn in a cell. The first with a name speaks for the whole.
  const takeName = (inner: View): readonly View[] => {
    name ||= inner.name;
    return inner.children;
  };
  const isPart = (child: View): boolean =>
    isInnerCell(child) && (!name || child.name === name || !(child.name || child.value));
  const partFocused = children.some((child) => child.holdsFocus);
  if (node.role === "cell" || node.role === "treeitem")
    children = children.flatMap((child) => (isPart(child) ? takeName(child) : child));
  const takesContent = NAMED_BY_CONTENT.has(node.role);
  if (takesContent && !name) name = children.find(isLabel)?.name ?? "";
  const isEcho = (child: View): boolean =>
    isStatic(child) && (node.editable || child.name === name || (takesContent && name.includes(child.name)));
  const focused = node.states.includes("focused") || partFocused;
  const isWrapper = (child: View): boolean => child.role === "group" && child.name === name;
  // Looking first spares a page of many thousand children a copy at each change.
  if ((name || node.editable) && children.some((child) => isEcho(child) || isWrapper(child))) {
    children = children.flatMap((child) => (isEcho(child) ? [] : isWrapper(child) ? child.children : child));
  }
  const isBlank = !name && !node.value && !node.editable && !node.actions.includes("toggle") && children.length === 0;
  if (node.role === "cell" && isBlank && !focused) return [];
  return [
    {
      ref: ref(),
      id: node.id,
      role: node.role,
      name,
      value: node.value,
      length: node.length,
      states: node.states,
      actions: node.actions,
      children,
      rows: node.rows,
      editable: node.editable === true || (node.role === "combobox" && children.some((child) => child.editable)),
      multiline: node.multiline === true,
      holdsFocus: focused,
      ...(node.unformatted && { unformatted: true }),
      ...(node.ocr && { ocr: true }),
    },
  ];
}

/** Visits all below `root` in reading order. A visitor that returns false skips that element's children. */
export function walk(root: View, visit: (view: View, parent: View, depth: number) => unknown, depth = 1): void {
  for (const child of root.children) if (visit(child, root, depth) !== false) walk(child, visit, depth + 1);
}

/** The elements from below `root` down to `ref`, or null. */
export function pathTo(root: View, ref: string): View[] | null {
  for (const child of root.children) {
    if (child.ref === ref) return [child];
    const rest = child.children.length > 0 ? pathTo(child, ref) : null;
    if (rest) return [child, ...rest];
  }
  return null;
}

/** Each element that says that it has the focus, and has none inside it that does, with its ancestors below `root`. */
export function focusPaths(root: View): View[][] {
  return root.children
    .filter((child) => child.holdsFocus)
    .flatMap((child) => {
      const inner = focusPaths(child);
      return inner.length > 0 ? inner.map((path) => [child, ...path]) : [[child]];
    });
}

export const inDocument = (path: readonly Pick<View, "role">[]): boolean =>
  path.some(({ role }) => role === "document");

/**
 * The innermost element that has the focus. What is in a page or a sheet goes on saying so while the focus is in the
 * bars around it, so an element outside any document comes first.
 */
export function focusIn(root: View): View | undefined {
  const paths = focusPaths(root);
  return (paths.findLast((path) => !inDocument(path)) ?? paths.at(-1))?.at(-1);
}

export function toElement(view: View, parent?: string): Element {
  const { ref, role, name, value, length, states, actions } = view;
  const element: Element = { ref, role, name, states, actions };
  if (value !== undefined) element.value = value;
  if (length !== undefined) element.length = length;
  if (parent !== undefined) element.parent = parent;
  if (view.ocr) element.ocr = true;
  return element;
}

/** It may be a password field that its toolkit doesn't mark. */
export function isWithheld({ role, value, length }: View): boolean {
  return role !== "terminal" && value === undefined && !!length;
}

/** The same, with the length of an editable value in place of the value. */
export function withheld<T extends { value?: string; length?: number }>(item: T): T {
  const { value, ...rest } = item;
  return value === undefined ? item : ({ ...rest, length: item.length ?? value.length } as T);
}

export function isActionable(view: View): boolean {
  return view.actions.length > 0 || view.editable;
}
