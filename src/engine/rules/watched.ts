/** The windows that a rule watches: those that its `window` names, their dialogs, and those that it once named. */
import type { Subscription } from "rxjs";
import { MAX_PINNED } from "../../../streams/mirror/mirrors.js";
import { anywhere, type View } from "../../../streams/mirror/view.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { fold, quote } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import { windowLabel } from "../render/lines.js";
import { ignores, likeness, listed } from "../windows/naming.js";

/** A window's title follows its page within this time. */
const TITLE_LAG_MS = 1500;

/** The page for which a window has the name, and since when it has shown another under that name. */
interface Naming {
  page: string | undefined;
  otherSince?: number;
}

const holdsPage = anywhere(({ role }) => role === "document");

function pageIn(view: View | undefined): View | undefined {
  return !view || view.role === "document" ? view : pageIn(view.children.find(holdsPage));
}

export interface Watching {
  windows: WindowInfo[];
  /** Those that it should watch and can't, each with the reason. */
  lost: { window: WindowInfo; why: string }[];
}

export class Watched {
  /** The windows that have had the name. */
  private readonly named = new Map<string, Naming>();
  private readonly pins = new Map<string, Subscription>();

  /** `needsTrees`: it reads the windows' content. Else they count only while they have the name. */
  constructor(
    private readonly call: LookingCall,
    private readonly name: string,
    private readonly needsTrees: boolean,
  ) {}

  has(id: string): boolean {
    return this.pins.has(id);
  }

  /** Keeps the windows that it gives mirrored, until the next call or `close`. */
  now(): Watching {
    const { call } = this;
    const all = listed(call);
    const byId = all.filter(({ id }) => id === this.name.trim());
    const matching = byId.length > 0 ? byId : all.filter((window) => likeness(window, fold(this.name)) > 0);
    if (!this.needsTrees) return { windows: matching, lost: [] };
    for (const id of this.named.keys()) if (!all.some((each) => each.id === id)) this.named.delete(id);
    for (const window of matching) this.named.set(window.id, this.namingOf(window));
    const wanted = all.filter(({ id, owner = "" }) => this.named.has(id) || this.named.has(owner));
    for (const id of this.pins.keys()) if (!wanted.some((each) => each.id === id)) this.unpin(id);
    const reasons = wanted.map((window) => ({ window, why: this.whyNot(window) }));
    return {
      windows: reasons.filter(({ why }) => !why).map(({ window }) => window),
      lost: reasons.flatMap(({ window, why }) => (why ? { window, why: `${windowLabel(window)}: ${why}` } : [])),
    };
  }

  close(): void {
    for (const id of this.pins.keys()) this.unpin(id);
  }

  /** As the person turns to another tab, the window has the old title over the new page for a moment. */
  private namingOf({ id, title }: WindowInfo): Naming {
    const now = this.call.core.clock.now();
    const shown = this.pageOf(id);
    const { page, otherSince = now } = this.named.get(id) ?? {};
    const isTitled = !!shown?.name && title.includes(shown.name);
    const isSettled = page === undefined || page === shown?.ref || isTitled || now - otherSince >= TITLE_LAG_MS;
    return isSettled ? { page: shown?.ref } : { page, otherSince };
  }

  /** A terminal is renamed as its command ends, and is still the one that was meant. A browser's other tab is not. */
  private whyNot(window: WindowInfo): string | undefined {
    const { id, app } = window;
    if (ignores(this.call, window)) return `${quote(app)} is off limits`;
    const pin = this.pins.get(id) ?? this.call.desktop.watcher.mirrors.pin(window);
    if (!pin) return `rules keep ${MAX_PINNED} windows mirrored already. Remove some`;
    this.pins.set(id, pin);
    const isSame = !this.named.has(id) || this.named.get(id)?.page === this.pageOf(id)?.ref;
    return isSame ? undefined : "it shows another page now. Go back to that tab, or give it a window of its own";
  }

  private pageOf(id: string): View | undefined {
    return pageIn(this.call.desktop.watcher.mirrors.find(id)?.view);
  }

  private unpin(id: string): void {
    this.pins.get(id)?.unsubscribe();
    this.pins.delete(id);
  }
}
