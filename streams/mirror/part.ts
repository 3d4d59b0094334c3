/** What passes from a node to its parent while a view is built. */
import type { Node } from "../ports.js";
import type { View } from "./view.js";

/** A node, and what stands for it in its parent: itself, its children in its place, or nothing. */
export interface Part {
  readonly node: Node;
  readonly views: readonly View[];
  /** The same of each of its children. */
  readonly parts: readonly Part[];
  readonly refs: Refs;
  /** Some of its views are spans, which the block around them makes into sentences. A span has no ref yet. */
  readonly inline?: true;
  /** The clue of an icon that is left out. */
  readonly clue?: string;
}

/** Gives out the refs that hang on one node. */
export interface Refs {
  /** The node's own, which is made when it is first asked for. */
  own(): string;
  /** Gives these sentences of the node their refs. One that stands in the place of a former one takes over its ref. */
  sentences(drafts: readonly View[]): readonly View[];
}

const MAX_ARGUMENTS = 10_000;

/** `concat` copies long lists many times faster than `flat` does, but takes only so many arguments. */
export function joined(lists: readonly (readonly View[])[]): readonly View[] {
  if (lists.length === 1) return lists[0] as readonly View[];
  return lists.length <= MAX_ARGUMENTS ? ([] as View[]).concat(...lists) : lists.flat();
}
