import type { Facts } from "../model.js";
import type { Node, NodeId, ReadResult } from "../ports.js";
import type { Part } from "./part.js";
import { present } from "./present.js";
import { NodeRefs } from "./refs.js";
import type { View } from "./view.js";

/** Deeper nodes are not read. It also bounds every recursion over a tree. */
export const MAX_DEPTH = 400;

interface Entry {
  readonly id: NodeId;
  /** Absent until it has been read, and after it was found gone. */
  node?: Node;
  /** Those that list it. The first is its parent; a second is usually a move, of which we have seen half. */
  listedBy: Entry[];
  depth: number;
  refs?: NodeRefs;
  /** What its pixels show. */
  look?: string;
  /** Absent while it, or anything below it, has changed since the last view. */
  shown?: Part | null;
}

export function sameList<T>(a: readonly T[], b: readonly T[]): boolean {
  return a === b || (a.length === b.length && a.every((item, at) => item === b[at]));
}

export function sameFacts(a: Facts | undefined, b: Facts | undefined): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

function sameField(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b) && sameList(a, b)) return true;
  return typeof a === "object" && JSON.stringify(a) === JSON.stringify(b);
}

function sameNode(a: Node, b: Node): boolean {
  const keysOf = (node: Node): (keyof Node)[] => Object.keys(node) as (keyof Node)[];
  return (
    keysOf(a).every((key) => sameField(a[key], b[key])) && keysOf(b).every((key) => key in a || b[key] === undefined)
  );
}

/** One window's nodes as last read, and the view of them. Reads are applied in any order and any size. */
export class Tree {
  /** Listed by a parent, and not read yet. */
  readonly missing = new Set<NodeId>();
  /** Their list of children is contradicted by a later read. */
  readonly suspects = new Set<NodeId>();
  readonly loading = new Set<NodeId>();
  /** The nodes that say what they `lack`. */
  readonly lacking = new Set<NodeId>();
  /** The children of these nodes lie past MAX_DEPTH, and are not read. */
  readonly tooDeep = new Set<NodeId>();
  private readonly entries = new Map<NodeId, Entry>();
  private readonly orphans = new Set<Entry>();
  private readonly root: Entry;
  private unwanted: NodeId[] = [];
  private read = 0;

  constructor(
    readonly rootId: NodeId,
    private readonly newRef: (id: NodeId) => string,
  ) {
    this.root = this.create(rootId, 0);
  }

  /** How many nodes have been read. */
  get size(): number {
    return this.read;
  }

  has(id: NodeId): boolean {
    return this.entries.has(id);
  }

  node(id: NodeId): Node | undefined {
    return this.entries.get(id)?.node;
  }

  /** Gives a node's ref, or undefined if the node has never been shown. */
  refOf(id: NodeId): string | undefined {
    const holders = [id, ...this.ancestors(id).map((node) => node.id)];
    return holders.map((holder) => this.entries.get(holder)?.refs?.find(id)).find(Boolean);
  }

  /** Notes what a node's pixels show, for its hint. */
  setLook(id: NodeId, look: string | undefined): void {
    const entry = this.entries.get(id);
    if (!entry || entry.look === look) return;
    entry.look = look;
    this.invalidate(entry);
  }

  /** Gives the nodes from this one's parent up to the root. */
  ancestors(id: NodeId): Node[] {
    const nodes: Node[] = [];
    for (let at = this.entries.get(id)?.listedBy[0]; at?.node && nodes.length < MAX_DEPTH; at = at.listedBy[0]) {
      nodes.push(at.node);
    }
    return nodes;
  }

  /** All below it in reading order, hidden nodes too. */
  descendants(id: NodeId): Node[] {
    const entry = this.entries.get(id);
    if (!entry) return [];
    return this.childrenOf(entry).flatMap((child) => (child.node ? [child.node, ...this.descendants(child.id)] : []));
  }

  apply({ nodes, gone }: Pick<ReadResult, "nodes" | "gone">): void {
    for (const node of nodes) {
      const entry = this.entries.get(node.id);
      if (entry) this.set(entry, node);
      else this.unwanted.push(node.id);
    }
    for (const id of gone) {
      const entry = this.entries.get(id);
      if (!entry) continue;
      if (entry.node) for (const parent of entry.listedBy) this.suspects.add(parent.id);
      this.set(entry, undefined);
    }
  }

  /** Forgets what no longer hangs from the root, and gives those ids. Until then a moved node keeps its ref. */
  sweep(): NodeId[] {
    // First what nobody lists: until that is gone, it may stand as the parent of something that has moved on.
    for (const entry of this.orphans) if (entry.listedBy.length === 0) this.forget(entry);
    for (const entry of this.orphans) {
      if (this.isAttached(entry)) this.orphans.delete(entry);
      else this.forget(entry);
    }
    const ids = this.unwanted.filter((id) => !this.entries.has(id));
    this.unwanted = [];
    return ids;
  }

  /** Undefined while the root is unread or gone. */
  view(): View | undefined {
    return this.show(this.root)?.views[0];
  }

  private create(id: NodeId, depth: number): Entry {
    const entry: Entry = { id, listedBy: [], depth };
    this.entries.set(id, entry);
    this.missing.add(id);
    return entry;
  }

  private forget(entry: Entry): void {
    this.set(entry, undefined);
    this.orphans.delete(entry);
    this.entries.delete(entry.id);
    this.unwanted.push(entry.id);
  }

  private set(entry: Entry, node: Node | undefined): void {
    const old = entry.node;
    this.missing.delete(entry.id);
    if (old && node && sameNode(old, node) && node.children.every((id) => this.entries.has(id))) return;
    // The OS reuses its ids: another role is another element.
    if (old?.role !== node?.role) [entry.refs, entry.look] = [undefined, undefined];
    entry.node = node;
    this.read += Number(!!node) - Number(!!old);
    if (node?.loading) this.loading.add(entry.id);
    else this.loading.delete(entry.id);
    if (node?.lack) this.lacking.add(entry.id);
    else this.lacking.delete(entry.id);
    if (entry.depth >= MAX_DEPTH && node?.children.length) this.tooDeep.add(entry.id);
    else this.tooDeep.delete(entry.id);
    this.invalidate(entry);

    const listed = new Set(entry.depth < MAX_DEPTH ? node?.children : []);
    for (const id of old?.children ?? []) if (!listed.has(id)) this.unlist(entry, id);
    for (const id of listed) if (id !== this.rootId) this.list(entry, id);
  }

  private list(parent: Entry, id: NodeId): void {
    const child = this.entries.get(id) ?? this.create(id, parent.depth + 1);
    if (child.listedBy.includes(parent)) return;
    if (child.listedBy[0]) this.suspects.add(child.listedBy[0].id);
    child.listedBy.push(parent);
  }

  private unlist(parent: Entry, id: NodeId): void {
    const child = this.entries.get(id);
    if (!child) return;
    child.listedBy = child.listedBy.filter((each) => each !== parent);
    if (child.listedBy[0]) this.invalidate(child.listedBy[0]);
    // Sweeping must come to it again, if it has passed it already.
    this.orphans.delete(child);
    this.orphans.add(child);
  }

  private isAttached(entry: Entry): boolean {
    let at: Entry | undefined = entry;
    for (let steps = 0; at && at !== this.root && steps < MAX_DEPTH; steps++) at = at.listedBy[0];
    return at === this.root;
  }

  private invalidate(entry: Entry): void {
    entry.shown = undefined;
    for (let at = entry.listedBy[0]; at && at.shown !== undefined; at = at.listedBy[0]) at.shown = undefined;
  }

  private childrenOf(entry: Entry): Entry[] {
    const children: Entry[] = [];
    for (const id of new Set(entry.node?.children)) {
      const child = this.entries.get(id);
      if (child?.listedBy[0] === entry) children.push(child);
    }
    return children;
  }

  /** Null for a node that is unread or gone. */
  private show(entry: Entry): Part | null {
    if (entry.shown !== undefined) return entry.shown;
    const isRoot = entry === this.root;
    const { node, look } = entry;
    const bare = !node?.children.length || (node.hidden && !isRoot);
    const parts = (bare ? [] : this.childrenOf(entry)).map((child) => this.show(child)).filter((part) => part !== null);
    entry.refs ??= new NodeRefs(entry.id, this.newRef);
    entry.shown = node ? present({ node, parts, refs: entry.refs, isRoot, look }) : null;
    return entry.shown;
  }
}
