/** Keys and buttons that are down, or may be, each with the call that lets go of it. */
export class Held {
  private readonly releases = new Map<string, () => unknown>();

  /** In the order in which they went down. */
  get names(): string[] {
    return [...this.releases.keys()];
  }

  has(name: string): boolean {
    return this.releases.has(name);
  }

  /** Of two presses the first counts: it may have taken Shift down with it, or have gone to another device. */
  add(name: string, release: () => unknown): void {
    if (!this.has(name)) this.releases.set(name, release);
  }

  /** Forgets a key or button that has come up by other means. */
  delete(name: string): void {
    this.releases.delete(name);
  }

  /** Lets a key or button go. If that fails, it still counts as held. */
  async release(name: string): Promise<void> {
    await this.releases.get(name)?.();
    this.delete(name);
  }

  /** The last first. A failure doesn't stop the rest. */
  async releaseAll(names: string[] = this.names): Promise<void> {
    for (const name of names.toReversed()) await this.release(name).catch(() => {});
  }
}
