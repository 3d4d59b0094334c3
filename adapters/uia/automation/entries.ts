/** The elements of one window that we hold a reference to. */
import type { Node, NodeId } from "../../../streams/ports.js";
import type { Transcript } from "../../transcript.js";
import type { Element } from "../com/element.js";
import type { Turn } from "../lane.js";

/** What a parent's listing has already told about a child. One deep read may use it in place of a call. */
export interface Foreknown {
  at: number;
  leaf: boolean;
  value: string | undefined;
  /** Undefined where only a part of the parent's text is struck out, or outside a page. */
  struck: boolean | undefined;
}

export interface Entry {
  readonly id: NodeId;
  element: Element;
  parent: Entry | undefined;
  children: NodeId[];
  /** The page that it is, or lies in. It is known once the parent has been read. */
  page?: Entry;
  /** This is how the node was last given out, if it was. */
  given?: Pick<Node, "role" | "states" | "rows">;
  foreknown?: Foreknown;
  /** What a terminal has shown. */
  transcript?: Transcript;
  /** Its element is a list's placeholder, which has only the properties of the request `item`. */
  isPlaceholder?: boolean;
  /** How often in a row reading these ran out of time. `whole` is its text as `read` asks for it, beyond a scan's bound. */
  timeouts: Record<"children" | "text" | "whole" | "style", number>;
}

export class Entries {
  private readonly byId = new Map<NodeId, Entry>();
  private readonly byWindow = new Map<number, Entry>();

  get(id: NodeId): Entry | undefined {
    return this.byId.get(id);
  }

  ofWindow(hwnd: number): Entry | undefined {
    return this.byWindow.get(hwnd);
  }

  /** Holds `element` under this id, in place of any earlier one. */
  hold(turn: Turn, id: NodeId, element: Element, parent: Entry | undefined): Entry {
    const entry = this.byId.get(id) ?? {
      id,
      element,
      parent,
      children: [],
      timeouts: { children: 0, text: 0, whole: 0, style: 0 },
    };
    if (this.byId.has(id)) this.unhold(turn, entry);
    Object.assign(entry, { element: element.keep(), parent, foreknown: undefined, isPlaceholder: false });
    entry.page ??= parent?.page;
    this.byId.set(id, entry);
    if (element.hwnd) this.byWindow.set(element.hwnd, entry);
    return entry;
  }

  /** Nobody else knows of a child that was never given out, so it goes when its parent no longer lists it. */
  setChildren(turn: Turn, parent: Entry, children: NodeId[]): void {
    const staying = new Set(children);
    for (const id of parent.children) {
      const child = this.byId.get(id);
      if (child?.parent === parent && !child.given && !staying.has(id)) this.drop(turn, id);
    }
    parent.children = children;
  }

  drop(turn: Turn, id: NodeId): void {
    const entry = this.byId.get(id);
    if (!entry) return;
    this.byId.delete(id);
    this.unhold(turn, entry);
    this.setChildren(turn, entry, []);
  }

  forgetForeknown(): void {
    for (const entry of this.byId.values()) entry.foreknown = undefined;
  }

  clear(turn: Turn): void {
    for (const id of this.byId.keys()) this.drop(turn, id);
  }

  private unhold(turn: Turn, entry: Entry): void {
    if (this.byWindow.get(entry.element.hwnd) === entry) this.byWindow.delete(entry.element.hwnd);
    entry.element.letGo(turn);
  }
}

/** Gives an entry's ancestors, the nearest first. */
export function ancestorsOf(entry: Entry): Entry[] {
  const ancestors: Entry[] = [];
  for (let above = entry.parent; above; above = above.parent) ancestors.push(above);
  return ancestors;
}
