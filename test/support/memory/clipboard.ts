/** The clipboard of a desktop in memory: its port, and what programs do with it. */
import type { SchedulerLike } from "rxjs";
import type { Clipboard } from "../../../streams/ports.js";
import { sleep } from "../../../streams/wait.js";

export class MemoryClipboard implements Clipboard {
  private text: string | null = null;
  private loan?: { before: string | null; fetched: boolean };

  constructor(private readonly clock: SchedulerLike) {}

  copy(text: string) {
    this.text = text;
    this.loan = undefined;
  }

  paste() {
    if (this.loan) this.loan.fetched = true;
    return this.text ?? "";
  }

  getText = async () => this.text;

  setText = async (text: string) => this.copy(text);

  lend = async (text: string) => {
    this.loan = { before: this.loan ? this.loan.before : this.text, fetched: false };
    this.text = text;
  };

  restore = async (waitMs: number, signal: AbortSignal) => {
    if (this.loan && !this.loan.fetched) await sleep(waitMs, this.clock, signal);
    const { loan } = this;
    if (loan) this.text = loan.before;
    this.loan = undefined;
    return { fetched: loan?.fetched ?? false, restored: loan !== undefined };
  };
}
