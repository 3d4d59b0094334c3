/** The components of one window that we hold a reference to. Java gives them no id, and can only compare two. */
import { randomBytes } from "node:crypto";
import { intersect } from "../../../streams/geometry.js";
import type { Rect } from "../../../streams/model.js";
import type { NodeId } from "../../../streams/ports.js";
import type { Item } from "../classic/item.js";
import { MAX_CHILDREN } from "../tree.js";
import type { Calls, Info } from "./calls.js";
import type { Jvm } from "./jvm.js";
import type { Ref } from "./packages.js";

/** A later helper must not give an earlier one's id to another component. */
const PREFIX = `j${randomBytes(4).toString("hex")}-`;
let serial = 0;

/** A child is compared with this many of its former siblings. */
const MAX_RIVALS = 32;
const MAX_ANCESTORS = 100;
/** Stands for the view of what no viewport clips. */
const EVERYWHERE: Rect = { x: -(2 ** 30), y: -(2 ** 30), width: 2 ** 31, height: 2 ** 31 };

export interface Component {
  readonly id: NodeId;
  ref: Ref;
  readonly parent?: Component;
  children: Component[];
  /** Java's role, as last read. */
  role?: string;
  /** Rows or options of its own were read with it. */
  hasParts?: boolean;
  /** What the label beside a field without a name says. */
  caption?: string;
  /** The texts of a table's cells by their index, as last read. */
  cells?: Map<number, string>;
}

/** What is made of a component, or of a part of one such as a row. */
export interface Reading extends Item {
  /** In Java's pixels. */
  place?(): Promise<Rect | null> | Rect | null;
  floats?: true;
  needsPointer?: true;
  /** The object that holds its text. */
  field?: { ref: Ref; rich: boolean };
  components?: Component[];
  parts?: Piece[];
  /** The key of the part that Java says is at this point, if it says. */
  partAt?(point: { x: number; y: number }): Promise<string | undefined>;
}

export interface Piece extends Reading {
  key: string;
}

/** What a reader is given. */
export interface Subject {
  scene: Scene;
  calls: Calls;
  component: Component;
  info: Info;
}

export class Components {
  readonly root: Component;
  private readonly byId = new Map<NodeId, Component>();

  constructor(
    private readonly jvm: Jvm,
    hwnd: number,
    ref: Ref,
  ) {
    this.root = this.add(ref, undefined, `j${hwnd}`);
  }

  get(id: NodeId): Component | undefined {
    return this.byId.get(id);
  }

  add(ref: Ref, parent: Component | undefined, id = `${PREFIX}${serial++}`): Component {
    const component = { id, ref: this.jvm.keep(ref), parent, children: [] };
    this.byId.set(id, component);
    return component;
  }

  /** Releases it and all below it. */
  forget(component: Component): void {
    if (!this.byId.delete(component.id)) return;
    this.jvm.spend(component.ref);
    for (const child of component.children.splice(0)) this.forget(child);
  }

  /** The innermost component that we know of at or above an event's source. */
  async around(calls: Calls, source: Ref): Promise<{ component: Component; isSource: boolean } | undefined> {
    const line: Ref[] = [];
    let ref = source;
    for (; ref && !(await calls.isSame(ref, this.root.ref)); ref = await calls.parent(ref)) {
      if (line.unshift(ref) > MAX_ANCESTORS) return undefined;
    }
    if (!ref) return undefined;
    let component = this.root;
    for (const step of line) {
      const next = await sameAmong(calls, step, component.children);
      if (!next) return { component, isSource: false };
      component = next;
    }
    return { component, isSource: true };
  }
}

async function sameAmong(calls: Calls, ref: Ref, rivals: Component[]): Promise<Component | undefined> {
  for (const rival of rivals) if (await calls.isSame(ref, rival.ref)) return rival;
  return undefined;
}

/** The window as one turn sees it. Each component is asked about once. */
export class Scene {
  private readonly infos = new Map<Component, Info | null>();
  private readonly listed = new Set<Component>();

  constructor(
    readonly calls: Calls,
    private readonly components: Components,
  ) {}

  async info(component: Component): Promise<Info | null> {
    if (!this.infos.has(component)) this.infos.set(component, await this.calls.info(component.ref));
    const info = this.infos.get(component) ?? null;
    component.role = info?.role;
    return info;
  }

  /** Lists them anew. Those that have left are released. */
  async children(parent: Component): Promise<Component[]> {
    if (this.listed.has(parent)) return parent.children;
    const count = Math.min((await this.info(parent))?.count ?? 0, MAX_CHILDREN);
    const left = [...parent.children];
    const found: (Component | Ref)[] = [];
    for (let index = 0; index < count; index++) {
      const ref = await this.calls.child(parent.ref, index);
      if (!ref) continue;
      const known = await this.recognise(parent, index, ref, left);
      if (known) left.splice(left.indexOf(known), 1);
      found.push(known ?? ref);
    }
    // Nothing is kept before the last call, which may fail.
    for (const child of left) this.components.forget(child);
    parent.children = found.map((each) => (typeof each === "number" ? this.components.add(each, parent) : each));
    this.listed.add(parent);
    return parent.children;
  }

  /** Releases all below a component whose content is no longer read. */
  prune(parent: Component): void {
    for (const child of parent.children.splice(0)) this.components.forget(child);
  }

  /** What the viewports around it let be seen, or null if nothing. */
  async viewOf({ parent }: Component): Promise<Rect | null> {
    if (!parent) return EVERYWHERE;
    const outer = await this.viewOf(parent);
    if (!outer || parent.role !== "viewport") return outer;
    const rect = (await this.info(parent))?.rect;
    return rect ? intersect(outer, rect) : null;
  }

  private async recognise(
    parent: Component,
    index: number,
    ref: Ref,
    left: Component[],
  ): Promise<Component | undefined> {
    const { calls } = this;
    const [next] = left;
    if (!next || (await calls.isSame(ref, next.ref))) return next;
    if (await calls.isSame(ref, await calls.child(parent.ref, index))) {
      return sameAmong(calls, ref, left.slice(1, MAX_RIVALS));
    }
    // Its parent makes a new object each time, so only its place and its words tell that it is the same.
    const [now, before] = [await calls.info(ref), await this.info(next)];
    return now && before?.index === now.index && before.name === now.name && before.role === now.role
      ? next
      : undefined;
  }
}
