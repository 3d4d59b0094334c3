/**
 * The view: a window's tree as clients see it, without what tells a model nothing. Views are immutable and share
 * their unchanged subtrees, so a snapshot is free and comparing two costs as much as what changed.
 */
import { type Element, type ElementAction, type Facts, type Role, STATES, type State } from "../model.js";
import type { Output, Written } from "../output.js";
import type { NodeId } from "../ports.js";

export interface View {
  readonly ref: string;
  readonly id: NodeId;
  readonly role: Role;
  readonly name: string;
  readonly hint?: string;
  /** The hint is a caption: words that the application shows to people, and not a name from its code. */
  readonly captioned?: true;
  /** The part of the hint that comes from its pixels. */
  readonly look?: string;
  readonly facts?: Facts;
  readonly url?: string;
  readonly value?: string;
  readonly length?: number;
  readonly output?: Output;
  readonly states: readonly State[];
  readonly actions: readonly ElementAction[];
  readonly children: readonly View[];
  /** What it stands for without listing it: a sentence's spans, a row's first text, a date's parts. Selectors find them. */
  readonly pieces?: readonly View[];
  /** A selector has found it among the `pieces` of the element whose ref it has. */
  readonly isPiece?: true;
  readonly rows?: number;
  readonly editable: boolean;
  readonly multiline: boolean;
  /** It, or something in it, has the focus. */
  readonly holdsFocus: boolean;
  readonly sheet?: true;
  readonly paged?: true;
  readonly drawsValue?: true;
  readonly unformatted?: true;
  readonly ocr?: true;
  /** It is a part of the window's frame. */
  readonly frame?: true;
}

/** Its name, else the words of its tooltip, placeholder or label. */
export function wordingOf({ name, hint, captioned }: View): string {
  return name || (captioned && hint) || "";
}

/** Its hint without what its pixels show. Only a map has that, since OCR may have read what the person typed. */
export function toldHint({ hint = "", look = "" }: View): string {
  return hint.slice(0, hint.length - look.length).trim();
}

/** It only shows something, or at most takes a click. */
export function isStatic({ role, ocr, children, value }: View): boolean {
  return (
    (role === "text" || role === "image" || role === "paragraph") && !ocr && !children.length && value === undefined
  );
}

export function isLabel(view: View | undefined): view is View {
  return view?.role === "text" && isStatic(view) && view.actions.length === 0;
}

/** The states of `states` and `more`, in their usual order. */
export function withStates(states: readonly State[], ...more: State[]): State[] {
  return STATES.filter((state) => states.includes(state) || more.includes(state));
}

/** Whether a view or anything below it passes the test. Views are immutable, so each is tested once. */
export function anywhere(test: (view: View) => boolean): (view: View) => boolean {
  const known = new WeakMap<View, boolean>();
  return function holds(view): boolean {
    const answer = known.get(view) ?? (test(view) || view.children.some(holds));
    known.set(view, answer);
    return answer;
  };
}

export const holdsDocument: (view: View) => boolean = anywhere(({ role }) => role === "document");

/** Visits all below `root` in reading order. A visitor that returns false skips that element's children. */
export function walk(root: View, visit: (view: View, parent: View, depth: number) => unknown, depth = 1): void {
  for (const child of root.children) if (visit(child, root, depth) !== false) walk(child, visit, depth + 1);
}

/** `top` and the elements below it that pass the test, in the order of a map. */
export function viewsWhere(top: View | undefined, test: (view: View) => boolean): View[] {
  const found = top && test(top) ? [top] : [];
  if (top) walk(top, (view) => !test(view) || found.push(view));
  return found;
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

/** The element below `root` that has this ref. */
export function findView(root: View | undefined, ref: string): View | undefined {
  return root && pathTo(root, ref)?.at(-1);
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
  if (toldHint(view)) element.hint = toldHint(view);
  if (view.facts) element.facts = view.facts;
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

/** A password field, or a field whose text is withheld because it can't be told from one. */
export const isSecret = (view: View): boolean => view.states.includes("password") || isWithheld(view);

/** The same, with the length of an editable value in place of the value, and without an error or a terminal's output, which may quote it. */
export function withheld<T extends { value?: string; length?: number; facts?: Facts } & Partial<Written>>(item: T): T {
  const { value, facts, output: _, output_cut: __, ...rest } = item;
  const { error, ...others } = facts ?? {};
  const length = item.length ?? value?.length;
  return {
    ...rest,
    ...(length !== undefined && { length }),
    ...(Object.keys(others).length > 0 && { facts: others }),
  } as T;
}

export function isActionable(view: View): boolean {
  return view.actions.length > 0 || view.editable;
}
