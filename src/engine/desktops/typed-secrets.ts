/** The secrets that have been typed on a desktop. A button such as "Show password" must not make one readable. */
import { withStates } from "../../../streams/mirror/view.js";
import type { Node } from "../../../streams/ports.js";
import { Recent } from "../../../streams/recent.js";

const REMEMBERED = 64;

export class TypedSecrets {
  private readonly typed = new Recent<string, { pid: number; secret: string }>(REMEMBERED);

  note(pid: number, secret: string): void {
    this.typed.set(`${pid} ${secret}`, { pid, secret });
  }

  /** Whether the text holds one that the process has got, or without a process any. */
  areIn(text: string | null | undefined, pid?: number): boolean {
    if (!text || this.typed.size === 0) return false;
    return [...this.typed.values()].some((each) => (pid ?? each.pid) === each.pid && text.includes(each.secret));
  }

  /** A field that shows one is a password field again. */
  hide(node: Node, pid: number | undefined): Node {
    if (!node.editable || !this.areIn(node.value, pid)) return node;
    const { value: _, length: __, ...rest } = node;
    return { ...rest, states: withStates(node.states, "password") };
  }
}
