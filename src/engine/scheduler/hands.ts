import { hasCode } from "../../../streams/errors.js";
import { Held } from "../../../streams/held.js";
import type { Button, Input, Key } from "../../../streams/ports.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";
import type { HeldNote } from "../../base/state/held-note.js";

/** A failed release is tried again after this pause, this often. Each try also waits for a helper that is starting. */
const RETRY = { ms: 1000, times: 10 };

/** Presses keys and buttons, and remembers them, so that no job can end with one down but under a lease. */
export class Hands {
  private readonly held = new Held();
  /** Those of them that outlast their job. */
  private readonly kept = new Set<string>();
  /** Those that are to come up. One that is pressed anew is its new job's. */
  private readonly unwanted = new Set<string>();

  /** Begins by releasing what `note` has from a daemon that was killed. */
  constructor(
    private readonly input: Input,
    private readonly note?: Pick<HeldNote, "inherited" | "write">,
  ) {
    for (const name of note?.inherited ?? []) this.remember(name);
    void this.releaseAll();
  }

  get keys(): Key[] {
    return this.held.names.flatMap((name) => /^key (.+)/s.exec(name)?.[1] ?? []);
  }

  get keepsAny(): boolean {
    return this.kept.size > 0;
  }

  holdsButton(button: Button): boolean {
    return this.held.has(`button ${button}`);
  }

  /** For the Lease. False if none of them is down. */
  keep({ keys = [], button }: { keys?: Key[]; button?: Button }): boolean {
    const names = [...keys.map((key) => `key ${key}`), `button ${button}`].filter((name) => this.held.has(name));
    for (const name of names) this.kept.add(name);
    return names.length > 0;
  }

  key(key: Key, down: boolean, signal: AbortSignal): Promise<void> {
    return this.set(`key ${key}`, down, signal);
  }

  async tap(key: Key, signal: AbortSignal): Promise<void> {
    this.goesDown(`key ${key}`);
    await this.input.tap(key, signal);
    this.cameUp(`key ${key}`);
  }

  button(button: Button, down: boolean, signal: AbortSignal): Promise<void> {
    return this.set(`button ${button}`, down, signal);
  }

  /** Runs `work` with these keys down. They come up also if it fails or is cancelled. */
  async holding(keys: readonly Key[], signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    const fresh = keys.filter((key) => !this.held.has(`key ${key}`));
    try {
      for (const key of fresh) await this.key(key, true, signal);
      await work();
      for (const key of fresh.toReversed()) await this.key(key, false, signal);
    } finally {
      const left = fresh.map((key) => `key ${key}`).filter((name) => this.held.has(name));
      if (left.length > 0) await this.release(left);
    }
  }

  /** What can't be released now, since the helper is down, is tried again for a while, and before the next job. */
  releaseAll(): Promise<void> {
    return this.release(this.held.names.filter((name) => !this.kept.has(name)));
  }

  releaseKept(): Promise<void> {
    const names = [...this.kept];
    this.kept.clear();
    return this.release(names);
  }

  private async release(names: string[], retries: number = RETRY.times): Promise<void> {
    for (const name of names) this.unwanted.add(name);
    await this.held.releaseAll(names);
    this.note?.write(this.held.names);
    for (const name of names) if (!this.held.has(name)) this.unwanted.delete(name);
    const stuck = (): string[] => names.filter((name) => this.unwanted.has(name));
    if (retries > 0 && stuck().length > 0) setTimeout(() => void this.release(stuck(), retries - 1), RETRY.ms).unref();
  }

  private async set(name: string, down: boolean, signal: AbortSignal): Promise<void> {
    if (down) this.goesDown(name);
    await this.send(name, down, signal);
    if (!down) this.cameUp(name);
  }

  private goesDown(name: string): void {
    this.unwanted.delete(name);
    this.remember(name);
    this.note?.write(this.held.names);
  }

  private cameUp(name: string): void {
    this.held.delete(name);
    this.kept.delete(name);
    this.note?.write(this.held.names);
  }

  private remember(name: string): void {
    this.held.add(name, () =>
      this.send(name, false, NEVER_ABORTED).catch((error) => {
        // What is no key never went down.
        if (!hasCode(error, "invalid")) throw error;
      }),
    );
  }

  private send(name: string, down: boolean, signal: AbortSignal): Promise<void> {
    const which = name.slice(name.indexOf(" ") + 1);
    return name.startsWith("key ")
      ? this.input.key(which, down, signal)
      : this.input.button(which as Button, down, signal);
  }
}
