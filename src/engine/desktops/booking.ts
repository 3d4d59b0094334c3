import type { Isolation } from "../../../adapters/isolated.js";
import type { Desktop, Desktops } from "./desktops.js";

/** The isolated desktops that one job launches programs on. They stay until `release`, with a window or without. */
export class Booking {
  private readonly unused: Desktop[] = [];

  constructor(private readonly desktops: Desktops) {}

  /** Before the job asks for its turn: nobody else can see a new desktop, and it may take seconds to start. */
  async open(
    isolations: readonly Isolation[],
    signal: AbortSignal,
    progress: (message: string) => void,
  ): Promise<void> {
    for (const isolation of isolations) {
      progress("starting an isolated desktop");
      this.unused.push(await this.desktops.create(isolation, this, signal));
    }
  }

  /** The new desktops, in the order in which they were asked for. */
  next(): Desktop {
    return this.unused.shift() as Desktop;
  }

  /** Makes a program that was started on the desktop end with it. */
  adopt(desktop: Desktop, pid: number): void {
    this.desktops.adopt(desktop, pid, this);
  }

  release(): Promise<void> {
    return this.desktops.release(this);
  }
}
