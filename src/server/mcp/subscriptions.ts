import { asyncScheduler, catchError, defer, EMPTY, merge, type Observable, type Subscription, share } from "rxjs";
import { coalesce } from "../../../streams/bounded.js";
import type { Connection } from "./connection.js";
import { sendLatest } from "./pacing.js";

/** The least time between two updates of one resource to one client. */
const UPDATE_MS = 100;

/** The resources that one client wants to hear of. A holder is a `resources/subscribe` or a `subscriptions/listen`. */
export class Subscriptions {
  private readonly holders = new Map<string, Subscription>();
  /** Each sends the updates of one resource, for as long as it has a holder. */
  private readonly feeds = new Map<string, Observable<void>>();

  constructor({ core, catalog, drained }: Connection, notify: (uri: string) => Promise<void>) {
    for (const [uri, { updates }] of catalog.resources) {
      if (!updates) continue;
      const feed = defer(() => {
        const meter = core.counters.meter("resource_updates");
        const paced = updates(core).pipe(
          coalesce({ ms: UPDATE_MS, max: 1, key: () => uri, clock: asyncScheduler, meter }),
        );
        return sendLatest(paced, () => notify(uri).then(drained), core.counters.meter("notifications"));
      });
      const end = (error: unknown): Observable<never> => {
        core.log.warn("A subscription ended", { uri, error });
        return EMPTY;
      };
      this.feeds.set(uri, feed.pipe(catchError(end), share()));
    }
  }

  hold(holder: string, uris: readonly string[]): void {
    const earlier = this.holders.get(holder);
    const wanted = [...this.feeds].filter(([uri]) => uris.includes(uri));
    this.holders.set(holder, merge(...wanted.map(([, feed]) => feed)).subscribe());
    earlier?.unsubscribe();
  }

  release(holder: string): void {
    this.holders.get(holder)?.unsubscribe();
    this.holders.delete(holder);
  }

  close(): void {
    for (const holder of this.holders.keys()) this.release(holder);
  }
}
