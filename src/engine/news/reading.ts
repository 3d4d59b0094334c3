/** One `watch`'s reading of the journal, which it repeats until there is news. */
import { narrowing } from "../../../streams/digest/within.js";
import type { JournalPage } from "../../../streams/journal.js";
import type { Event, Kind } from "../../../streams/model.js";
import type { Call } from "../call/call.js";
import type { HeldElement } from "../call/session.js";
import { type Digest, type DigestOptions, digest } from "./digest.js";
import { eventFilter } from "./filter.js";
import { subtreeOf } from "./held.js";

/** The events of one result, as JSON. The rest comes with the next call. */
const PAGE_BYTES = 2 ** 20;

export interface ReadingOptions extends Omit<DigestOptions, "earlier"> {
  since: string;
  kinds: readonly Kind[];
  window?: string;
  held?: HeldElement;
  maxEvents: number;
  /** The page's own events are the result, so the bounds are for them and any of them is news. */
  givesEach: boolean;
  sumsUp: boolean;
}

export interface News {
  page: JournalPage;
  digest?: Digest;
}

export class Reading {
  readonly accept: (event: Event) => boolean;

  constructor(
    private readonly call: Call,
    private readonly options: ReadingOptions,
  ) {
    const inWindow = eventFilter(call, options.held?.window ?? options.window);
    this.accept = (event) => options.kinds.includes(event.kind) && inWindow(event);
  }

  /** What merely ticks is no news, unless the watch is held to it. */
  hasNews(): boolean {
    const { givesEach, held } = this.options;
    const { page, digest } = this.read(!givesEach);
    if (page.lost > 0 || page.reset || page.more) return true;
    if (!digest) return page.events.length > 0;
    return digest.flashed.length > 0 || digest.events.some(({ ticks }) => held || !ticks);
  }

  read(sumsUp = this.options.sumsUp): News {
    const { call, options } = this;
    const { since, kinds, held, maxEvents, givesEach } = options;
    const { journal } = call.core;
    const narrow = held ? narrowing(journal.all(["ui"]), subtreeOf(call, held)) : (event: Event) => event;
    const shape = (event: Event): Event | undefined => (this.accept(event) ? narrow(event) : undefined);
    const pageOf = (most: number, maxBytes?: number): JournalPage => {
      const page = journal.read({ since, kinds, accept: (event) => !!shape(event), maxEvents: most, maxBytes });
      return { ...page, events: page.events.flatMap((event) => narrow(event) ?? []) };
    };
    let page = givesEach ? pageOf(maxEvents, PAGE_BYTES) : pageOf(Number.POSITIVE_INFINITY);
    if (!sumsUp) return { page };
    const firstSeq = page.events[0]?.seq ?? 0;
    const earlier = journal.all(kinds).flatMap((event) => (event.seq < firstSeq && shape(event)) || []);
    for (;;) {
      const sum = digest(page.events, { ...options, earlier });
      const fits = sum.events.length <= maxEvents && JSON.stringify(sum.events).length <= PAGE_BYTES;
      if (fits || givesEach || page.events.length <= 1) return { page, digest: sum };
      page = pageOf(Math.floor((page.events.length * 3) / 4));
    }
  }
}
