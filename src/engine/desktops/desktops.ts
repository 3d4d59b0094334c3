/** The desktops of one daemon: the person's, and the isolated ones that `launch` opens. */
import { debounceTime, Subscription } from "rxjs";
import type { IsolatedDesktop, Isolation } from "../../../adapters/isolated.js";
import type { Causes } from "../../../streams/cause.js";
import type { Counters } from "../../../streams/counters.js";
import { DeskError } from "../../../streams/errors.js";
import type { Backend, Log } from "../../../streams/ports.js";
import { first } from "../../../streams/wait.js";
import type { Watcher } from "../../../streams/watcher.js";
import type { Hands } from "../scheduler/hands.js";
import type { TreeSources } from "./tree-sources.js";
import type { TypedSecrets } from "./typed-secrets.js";

/** Each costs a display server and two helpers. */
export const MAX_ISOLATED = 4;
/** What arguments call the person's desktop. */
export const MAIN = "main";
/** For a desktop and its helpers. It takes a second or two on a machine that is not busy. */
const START_MS = 120_000;
/** A desktop without a window lasts this long: a splash screen may close before the next window opens. */
const EMPTY_MS = 3000;

/** What each desktop has for itself. All else in the core is shared. */
export interface Desktop {
  /** The name of an isolated desktop, such as `d1`. Undefined for the person's. */
  name: string | undefined;
  backend: Backend;
  sources: TreeSources;
  watcher: Watcher;
  hands: Hands;
  causes: Causes;
  typedSecrets: TypedSecrets;
}

/** Watches a backend, and journals its events until `close`. */
export type OpenDesktop = (backend: Backend, name?: string) => { desktop: Desktop; close(): Promise<void> };

interface Isolated {
  desktop: Desktop;
  adopt(pid: number): void;
  /** Who is starting a program on it, so that it stays although it has no window. */
  awaitedBy: Set<object>;
  close(): Promise<void>;
}

export class Desktops {
  readonly main: Desktop;
  private readonly closeMain: () => Promise<void>;
  private readonly open = new Map<string, Isolated>();
  private readonly ending = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();
  /** For each caller of `hold`, its hold on each desktop. */
  private readonly holds = new Set<Map<Desktop, Subscription>>();
  private starting = 0;
  private serial = 0;

  constructor(
    private readonly options: { backend: Backend; log: Log; counters: Counters },
    private readonly openDesktop: OpenDesktop,
  ) {
    ({ desktop: this.main, close: this.closeMain } = openDesktop(options.backend));
  }

  get isolated(): Desktop[] {
    return [...this.open.values()].map(({ desktop }) => desktop);
  }

  get all(): Desktop[] {
    return [this.main, ...this.isolated];
  }

  named(name: string): Desktop | undefined {
    return name === MAIN ? this.main : this.open.get(name)?.desktop;
  }

  /** Keeps mirroring up on every desktop, also on those that open later, until the subscription ends. */
  hold(): Subscription {
    const held = new Map(this.all.map((desktop) => [desktop, desktop.watcher.mirrors.hold()]));
    this.holds.add(held);
    return new Subscription(() => {
      this.holds.delete(held);
      for (const each of held.values()) each.unsubscribe();
    });
  }

  /** Opens a desktop, which is listed once it answers. It stays until `by` has released it. */
  async create(isolation: Isolation, by: object, signal: AbortSignal): Promise<Desktop> {
    if (this.open.size + this.starting >= MAX_ISOLATED) {
      const names = [...this.open.keys()].join(", ") || "none has started yet";
      const message = `${MAX_ISOLATED} isolated desktops are open, which is the limit. Close the windows of one, or pass one as desktop: ${names}.`;
      throw new DeskError("busy", message);
    }
    const number = ++this.serial;
    const name = `d${number}`;
    const place = await this.start(isolation, number, signal);
    const { desktop, close } = this.openDesktop(place.backend, name);
    const emptying = desktop.watcher.lists$.pipe(debounceTime(EMPTY_MS)).subscribe(() => {
      if (isolated.awaitedBy.size === 0 && desktop.watcher.list.windows.length === 0) void isolated.close();
    });
    const isolated: Isolated = {
      desktop,
      adopt: place.adopt,
      awaitedBy: new Set([by]),
      close: async () => {
        if (!this.open.delete(name)) return;
        emptying.unsubscribe();
        for (const held of this.holds) held.delete(desktop);
        desktop.watcher.vanish();
        this.options.log.info("An isolated desktop is closing", { desktop: name });
        await this.track(close().finally(place.stop));
      },
    };
    this.open.set(name, isolated);
    for (const held of this.holds) held.set(desktop, desktop.watcher.mirrors.hold());
    void place.ended.then(isolated.close);
    return desktop;
  }

  /** Makes a program that was started on the desktop end with it, and keeps the desktop until `release`. */
  adopt({ name = MAIN }: Desktop, pid: number, by: object): void {
    const isolated = this.open.get(name);
    isolated?.awaitedBy.add(by);
    isolated?.adopt(pid);
  }

  /** `by` waits for no more windows. A desktop that got none ends now. */
  async release(by: object): Promise<void> {
    for (const { awaitedBy, desktop, close } of [...this.open.values()]) {
      if (awaitedBy.delete(by) && awaitedBy.size === 0 && desktop.watcher.list.windows.length === 0) await close();
    }
  }

  async close(): Promise<void> {
    this.closing.abort(new DeskError("interrupted", "The daemon is stopping."));
    await Promise.all([this.closeMain(), ...[...this.open.values()].map(({ close }) => close())]);
    await Promise.all(this.ending);
  }

  /** Bounded by START_MS, also where a part of the desktop hangs. What is given up on ends as soon as it can. */
  private async start(isolation: Isolation, number: number, caller: AbortSignal): Promise<IsolatedDesktop> {
    const late = new AbortController();
    const message = `The isolated desktop did not start within ${START_MS / 1000} s. Try again, or run \`deskwatch doctor\`.`;
    const deadline = setTimeout(() => late.abort(new DeskError("timeout", message)), START_MS);
    const signal = AbortSignal.any([caller, late.signal, this.closing.signal]);
    const options = { ...this.options, ...isolation, env: this.main.backend.launchEnv, number };
    const starting = import("../../../adapters/isolated.js").then(({ startIsolated }) =>
      startIsolated(options, signal),
    );
    this.track(starting);
    this.starting++;
    try {
      return await first(starting, signal);
    } catch (error) {
      this.track(starting.then(({ stop }) => stop()));
      throw error;
    } finally {
      this.starting--;
      clearTimeout(deadline);
    }
  }

  private track(work: Promise<unknown>): Promise<unknown> {
    const done: Promise<unknown> = work
      .catch((error) => this.options.log.debug("An isolated desktop did not end cleanly", { error }))
      .finally(() => this.ending.delete(done));
    this.ending.add(done);
    return done;
  }
}
