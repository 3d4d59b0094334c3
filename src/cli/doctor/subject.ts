/** The test window, as deskwatch sees it and as it sees itself. */
import { setTimeout as sleep } from "node:timers/promises";
import type { TestWindow } from "../../../adapters/test-window/index.js";
import type { WindowState } from "../../../adapters/test-window/protocol.js";
import type { Change, Element, Event } from "../../../streams/model.js";
import { safeJson } from "../../../streams/text.js";
import { type CallOutcome, type DaemonClient, succeeded } from "../../client/client.js";

/** How long an effect may take to show. */
export const PATIENCE_S = 10;
const STATE_POLL_MS = 25;

export function ensure(condition: unknown, complaint: string): asserts condition {
  if (!condition) throw new Error(complaint);
}

export const changesIn = (events: Event[]): Change[] =>
  events.flatMap((event) => (event.kind === "ui" ? event.changes : []));

/** Asks until `complaint` has none, or fails with it. */
export async function eventually(complaint: () => Promise<string | false | undefined>): Promise<void> {
  for (const deadline = performance.now() + PATIENCE_S * 1000; ; await sleep(STATE_POLL_MS)) {
    const wrong = await complaint();
    if (!wrong) return;
    ensure(performance.now() < deadline, wrong);
  }
}

/** One window, by its title or its id. */
export class OneWindow {
  constructor(
    readonly client: DaemonClient,
    readonly name: string,
  ) {}

  /** Every call names the window, so that none can reach another. */
  async call(tool: string, args: Record<string, unknown> = {}): Promise<CallOutcome> {
    return succeeded(await this.client.call(tool, { ...args, window: this.name }));
  }

  async data<T>(tool: string, args: Record<string, unknown> = {}): Promise<T> {
    return (await this.call(tool, args)).data as T;
  }

  async elements(args: Record<string, unknown> = {}): Promise<Element[]> {
    return (await this.data<{ elements: Element[] }>("map", args)).elements;
  }
}

export class Subject extends OneWindow {
  constructor(
    client: DaemonClient,
    readonly window: TestWindow,
  ) {
    super(client, window.title);
  }

  /** Waits until the window's own state has these values. */
  holds(wanted: Partial<WindowState>): Promise<void> {
    const keys = Object.keys(wanted) as (keyof WindowState)[];
    return eventually(async () => {
      const state = await this.window.ask();
      const wrong = keys.find((key) => state[key] !== wanted[key]);
      return wrong && `The window's ${wrong} is ${safeJson(state[wrong])}, not ${safeJson(wanted[wrong])}.`;
    });
  }

  /** Runs `cause`, then follows the window's events until one is `wanted`. */
  async hears(what: string, cause: () => Promise<unknown>, wanted: (event: Event) => boolean): Promise<void> {
    let since = (await this.client.call("status")).data?.cursor;
    await cause();
    for (const deadline = performance.now() + PATIENCE_S * 1000; performance.now() < deadline; ) {
      const { events, cursor } = await this.data<{ events: Event[]; cursor: string }>("watch", { since, timeout_s: 1 });
      if (events.some(wanted)) return;
      since = cursor;
    }
    throw new Error(`No event told of ${what} within ${PATIENCE_S} s.`);
  }
}
