import type { Isolation } from "../../../adapters/isolated.js";
import type { Call } from "../../tools/kit/tool.js";
import type { Desk, Desks } from "./desktops.js";

/** The isolated desktops that one job launches programs on. They stay until `release`, with a window or without. */
export class Booking {
  private readonly unused: Desk[] = [];

  constructor(private readonly desks: Desks) {}

  /** Before the job asks for its turn: nobody else can see a new desktop, and it may take seconds to start. */
  async open({ signal, progress }: Call, isolations: readonly Isolation[]): Promise<void> {
    for (const isolation of isolations) {
      progress("starting an isolated desktop");
      this.unused.push(await this.desks.create(isolation, this, signal));
    }
  }

  /** The new desktops, in the order in which they were asked for. */
  next(): Desk {
    return this.unused.shift() as Desk;
  }

  /** Makes a program that was started on the desktop end with it. */
  adopt(desk: Desk, pid: number): void {
    this.desks.adopt(desk, pid, this);
  }

  release(): Promise<void> {
    return this.desks.release(this);
  }
}
