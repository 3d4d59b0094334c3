import { asyncScheduler, type Subscription } from "rxjs";
import { coalesce } from "../../../streams/bounded.js";
import type { Connection } from "./connection.js";
import { sendLatest } from "./pacing.js";

/** The least time between two updates of one resource to one client. */
const UPDATE_MS = 100;

/** The resources that one client wants to hear of. A holder is a `resources/subscribe` or a `subscriptions/listen`. */
export class Subscriptions {
  private readonly holders = new Map<string, readonly string[]>();
  private readonly running = new Map<string, Subscription>();

  constructor(
    private readonly connection: Connection,
    private readonly notify: (uri: string) => Promise<void>,
  ) {}

  hold(holder: string, uris: readonly string[]): void {
    this.holders.set(
      holder,
      uris.filter((uri) => this.connection.catalog.resources.has(uri)),
    );
    this.update();
  }

  release(holder: string): void {
    if (this.holders.delete(holder)) this.update();
  }

  close(): void {
    this.holders.clear();
    this.update();
  }

  private update(): void {
    const wanted = new Set([...this.holders.values()].flat());
    for (const [uri, subscription] of this.running) {
      if (wanted.has(uri)) continue;
      subscription.unsubscribe();
      this.running.delete(uri);
    }
    const { core, catalog, drained } = this.connection;
    for (const [uri, resource] of catalog.resources) {
      if (!resource.updates || !wanted.has(uri) || this.running.has(uri)) continue;
      const meter = core.counters.meter("resource_updates");
      const updates = resource
        .updates(core)
        .pipe(coalesce({ ms: UPDATE_MS, max: 1, key: () => uri, clock: asyncScheduler, meter }));
      const send = (): Promise<void> => this.notify(uri).then(drained);
      const subscription = sendLatest(updates, send, core.counters.meter("notifications")).subscribe({
        error: (error) => core.log.warn("A subscription ended", { uri, error }),
      });
      this.running.set(uri, subscription);
    }
  }
}
