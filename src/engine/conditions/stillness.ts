/** Whether a target has changed, and for how long it has not: the memory behind `changed` and `quiet_s`. */
import { createHash } from "node:crypto";
import type { Mirror } from "../../../streams/mirror/mirror.js";
import { type View, walk } from "../../../streams/mirror/view.js";
import type { State } from "../../../streams/model.js";
import type { LookingCall } from "../call/call.js";
import { select } from "../query/selector.js";
import type { Sought } from "../query/sought.js";
import { isPartlyMirrored, ownText } from "../query/text.js";
import { elementsOf, type Found } from "../windows/look.js";
import { asTitle } from "./condition.js";

/** These tell where the person is looking, and not what the application says. */
const PASSING: readonly State[] = ["focused", "offscreen", "active"];

async function digestOf(call: LookingCall, subjects: Found[]): Promise<string> {
  const hash = createHash("sha1");
  for (const { mirror, view: top } of subjects) {
    const views: View[] = [top];
    walk(top, (view) => views.push(view));
    for (const view of views) {
      const { role, name, value, length, rows, states } = view;
      hash.update(JSON.stringify([role, name, value, length, rows, states.filter((each) => !PASSING.includes(each))]));
      if (isPartlyMirrored(view)) hash.update(await ownText(call, { mirror, view }));
    }
  }
  return hash.digest("hex");
}

export class Stillness {
  /** The elements that the selector means, or without one the windows. */
  subjects: Found[] = [];
  private first: string | undefined;
  private last: string | undefined;
  private since: number | undefined;

  constructor(private readonly sought: Sought) {}

  get hasChanged(): boolean {
    return this.last !== this.first;
  }

  /** Since when nothing has changed. Undefined while there is no target, or it can't be seen. */
  get quietSince(): number | undefined {
    return this.subjects.length > 0 ? this.since : undefined;
  }

  async look(call: LookingCall, mirrors: Mirror[]): Promise<void> {
    this.subjects = this.subjectsIn(mirrors);
    const digest = await digestOf(call, this.subjects);
    if (digest !== this.last || this.since === undefined) this.since = call.core.clock.now();
    this.last = digest;
    this.first ??= digest;
  }

  /** The quiet counts anew from the next look. */
  lose(): void {
    this.since = undefined;
  }

  /** From now on, `hasChanged` compares with the last look. */
  restart(): void {
    this.first = this.last;
  }

  /** An element stays the target once it has matched, since its change may be that of the name by which it did. */
  private subjectsIn(mirrors: Mirror[]): Found[] {
    const { selector, also = () => [] } = this.sought;
    const tops = (of: (mirror: Mirror) => View[]): Found[] =>
      mirrors.flatMap((mirror) => of(mirror).map((view) => ({ mirror, view })));
    // The order of the windows is that on the screen, which is no change of theirs.
    const inOrder = (all: Found[]): Found[] =>
      all.toSorted((a, b) => a.mirror.window.id.localeCompare(b.mirror.window.id));
    if (!selector) return inOrder(tops(asTitle).filter(({ mirror }) => mirror.window.kind !== "popup"));
    const all = [...tops(also), ...elementsOf(mirrors)];
    const refs = new Set([...this.subjects, ...select(all, selector)].map(({ view }) => view.ref));
    return inOrder(all.filter(({ view }) => refs.has(view.ref)));
  }
}
