/** The clipboard of a desktop in memory: its port, and what programs do with it. */
import type { SchedulerLike } from "rxjs";
import type { Clipboard } from "../../../streams/ports.js";
import { sleep } from "../../../streams/wait.js";

export class MemoryClipboard implements Clipboard {
  private text: string | null = null;
  private isSecret = false;
  private loan?: { before: string | null; whole: boolean; fetched: boolean };

  constructor(private readonly clock: SchedulerLike) {}

  copy(text: string, { secret = false } = {}) {
    this.isSecret = secret;
    this.text = text;
    this.loan = undefined;
  }

  paste() {
    if (this.loan) this.loan.fetched = true;
    return this.text ?? "";
  }

  getText = async () => (this.isSecret ? null : this.text);

  setText = async (text: string) => this.copy(text);

  lend = async (text: string, mayLose: boolean) => {
    if (this.isSecret && !mayLose) return false;
    const { before, whole } = this.loan ?? { before: this.isSecret ? null : this.text, whole: !this.isSecret };
    this.copy(text);
    this.loan = { before, whole, fetched: false };
    return true;
  };

  restore = async (waitMs: number, signal: AbortSignal) => {
    if (this.loan && !this.loan.fetched) await sleep(waitMs, this.clock, signal);
    const { loan } = this;
    if (loan) this.text = loan.before;
    this.loan = undefined;
    return { fetched: loan?.fetched ?? false, restored: loan?.whole ?? false };
  };
}
