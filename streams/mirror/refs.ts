/** The refs that hang on one node of a tree. */
import type { NodeId } from "../ports.js";
import type { Refs } from "./part.js";
import type { View } from "./view.js";

const NONE: readonly View[] = [];

/** What a sentence consists of. While that is the same, so is its view. */
const makeUp = ({ id, name, states, holdsFocus, pieces = NONE }: View): string =>
  JSON.stringify([id, name, states, holdsFocus, pieces.map(makeUp)]);

export class NodeRefs implements Refs {
  private ref?: string;
  private former = NONE;

  constructor(
    private readonly id: NodeId,
    private readonly newRef: (id: NodeId) => string,
  ) {}

  /** The ref of the node itself, or of the sentence in it that has this id. */
  find(id: NodeId): string | undefined {
    return id === this.id ? this.ref : this.former.find((sentence) => sentence.id === id)?.ref;
  }

  own(): string {
    this.ref ??= this.newRef(this.id);
    return this.ref;
  }

  /** A page makes a new node for each new text. So a sentence is known by its first span, and failing that by its place. */
  sentences(drafts: readonly View[]): readonly View[] {
    const byId = new Map(this.former.map((view) => [view.id, view]));
    const staying = new Set(drafts.map(({ id }) => id));
    this.former = drafts.map((draft, at) => {
      const there = this.former[at];
      const was = byId.get(draft.id) ?? (there && !staying.has(there.id) ? there : undefined);
      return was && makeUp(was) === makeUp(draft) ? was : { ...draft, ref: was?.ref ?? this.newRef(draft.id) };
    });
    return this.former;
  }
}
