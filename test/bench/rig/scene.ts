/** What is measured on: a private desktop with one application, and the built product. */
import { setTimeout as delay } from "node:timers/promises";
import { type PrivateDesktop, startPrivateDesktop } from "../../../adapters/private-desktop/index.js";
import { startFixture } from "../../support/fixture.js";
import { type Connection, type Product, startProduct } from "../../support/product.js";
import { startBaseline } from "./baseline.js";
import { groupOf, meter, monotonicMs } from "./processes.js";

export const WHOLE = { limit: 20_000, include_offscreen: true };

/** V8 gives memory back once in each process, for about 0.5 s of CPU in all. It has waited up to 125 s to do so. */
export const WARM_UP_MS = 150_000;

export interface Application {
  label: string;
  pid: number;
  /** The elements that a whole map must at least hold. */
  elements: number;
  /** Finds in a map the ref of something that a click changes. */
  control: RegExp;
  /** Makes one visible change, to a number from 1 to 100, and gives the time at which it began. */
  change(to: number): Promise<number>;
  /** Matches what `change` made of a line of the baseline, or of a change as JSON. Its group is the number. */
  changed: RegExp;
  /** The condition that holds once `change` has made this number. */
  shows(to: number): object;
}

export type Starter = (desktop: PrivateDesktop) => Promise<Application>;

export const factory: Starter = async (desktop) => {
  const pid = desktop.spawn("gtk3-widget-factory").pid as number;
  const slider = await startBaseline(desktop, "slide", pid);
  await slider.ask(1);
  return {
    label: "widget factory",
    pid,
    elements: 90,
    control: /e\d+(?= checkbox "checkbutton"( focused)?$)/m,
    change: async (to) => (await slider.ask(to)).at,
    changed: /slider.*?(?:=|"value":")(\d+)/,
    shows: (to) => ({ window: "gtk3-widget-factory", target: `slider ="${to}"` }),
  };
};

/** `flat` buttons in one group, and the rest in groups of 100. */
export function pageOf(controls: number, flat = controls): Starter {
  return async (desktop) => {
    const fixture = await startFixture(desktop, "chromium");
    await fixture.send(`fill ${flat}`);
    await fixture.send(`sections ${(controls - flat) / 100}`);
    return {
      label: "page",
      pid: fixture.pid,
      elements: controls,
      control: /e\d+(?= button "Count")/,
      async change(to) {
        const started = monotonicMs();
        await fixture.send(`rename 0 Change ${to}`);
        return started;
      },
      changed: /"Change (\d+)"/,
      shows: (to) => ({ window: fixture.title, text: `Change ${to}` }),
    };
  };
}

export const page = pageOf(2000);

export interface Ours {
  product: Product;
  client: Connection;
  /** The daemon and its helpers. */
  pids: number[];
  /** The text of a call that must succeed. */
  call(tool: string, args?: Record<string, unknown>): Promise<string>;
}

/** Runs `work` with a new daemon, which has mirrored nothing, and a client that gets text as a host does. */
export async function withOurs<T>(
  desktop: PrivateDesktop,
  work: (ours: Ours) => Promise<T>,
  command?: string[],
): Promise<T> {
  const product = await startProduct({ env: desktop.env, command });
  try {
    const client = await product.connect({ structured: false });
    const call: Ours["call"] = async (tool, args) => {
      const { text, isError } = await client.call(tool, args);
      if (isError) throw new Error(`${tool} failed: ${text}`);
      return text;
    };
    await call("status");
    const pids = groupOf(product.daemonPid());
    if (pids.length < 3) throw new Error("The daemon's helpers are not in its process group.");
    await atRest(() => pids);
    return await work({ product, client, pids, call });
  } finally {
    await product.stop();
  }
}

/** Keeps a client's channel messages. `next` takes one of this `op`, and gives the time at which it came. */
export function channelOf(client: Connection) {
  const unread: { op: string; at: number }[] = [];
  client.fallbackNotificationHandler = async ({ method, params }) => {
    if (method === "notifications/claude/channel") unread.push({ op: params.meta.op, at: monotonicMs() });
  };
  return {
    async next(op: string): Promise<number> {
      for (let waited = 0; unread.length === 0 && waited < 5000; waited += 50) await delay(50);
      const message = unread.shift();
      if (message?.op !== op) throw new Error(`A rule has told ${message?.op ?? "nothing"}, and not ${op}.`);
      return message.at;
    },
  };
}

/** A whole map. Throws if it is not whole, so that no figure is of less than it claims. */
export async function wholeMap({ call }: Ours, elements: number, window?: string): Promise<string> {
  const text = await call("map", { ...WHOLE, window });
  if (text.length < 10 * elements || /^(stale|incomplete|\d+ of)/m.test(text.slice(-1000)))
    throw new Error(`The map is not whole: ${text.slice(-300)}`);
  return text;
}

/** Waits, for 10 s at most, until the processes use less than a fifth of a core. */
export async function atRest(pids: () => number[]): Promise<void> {
  for (let tries = 0; tries < 40; tries++) {
    const used = meter(pids);
    await delay(250);
    if (used().msPerSecond < 200) return;
  }
}

export async function withDesktop<T>(work: (desktop: PrivateDesktop) => Promise<T>): Promise<T> {
  const desktop = await startPrivateDesktop();
  try {
    return await work(desktop);
  } finally {
    await desktop.stop();
  }
}

export interface Scene {
  desktop: PrivateDesktop;
  app: Application;
}

/** Runs `work` once the application's tree is awake and the application has come to rest. */
export function withScene<T>(start: Starter, work: (scene: Scene) => Promise<T>): Promise<T> {
  return withDesktop(async (desktop) => {
    const app = await start(desktop);
    await withOurs(desktop, async ({ call }) => {
      await call("wait_for", { target: "checkbox", timeout_s: 55 });
      const target = app.control.exec(await call("map"))?.[0];
      // Out of any field: a blinking caret would be most of an idle browser's work.
      await call("act", { target, action: "focus" });
    });
    await atRest(() => groupOf(app.pid));
    return work({ desktop, app });
  });
}

/** One scene after the other. */
export async function inBothScenes<T>(work: (scene: Scene) => Promise<T[]>): Promise<T[]> {
  return [...(await withScene(factory, work)), ...(await withScene(page, work))];
}
