/** A clock that stands still while there is work to do, and otherwise jumps to its next timer. */
import { setImmediate as nextTurn } from "node:timers/promises";
import { firstValueFrom, timer, VirtualTimeScheduler } from "rxjs";
import sharp from "sharp";
import { vi } from "vitest";

/** A test that has asked nothing for so many real milliseconds waits for an earlier call. `expect.poll` asks sooner. */
const SILENCE_MS = 100;
/** A timer that is further off than this may be a deadline, which must not pass while a module is being loaded. */
const FAR_MS = 500;

function isWorkingInThreads() {
  const { queue, process: running } = sharp.counters();
  return queue + running > 0 || process.getActiveResourcesInfo().some((name) => /^(FSReq|CloseReq)/.test(name));
}

/**
 * Time passes only while the test waits for something, which `during` is told of. So a test can start a long call, look
 * at the application in the middle of it, and cancel it.
 */
export class VirtualClock extends VirtualTimeScheduler {
  override frame = Date.now();
  private readonly awaited = new Set<unknown>();
  /** What the test has started last. Undefined once it has been silent for a while. */
  private latest: unknown;
  private silence?: NodeJS.Timeout;
  private running = false;

  /** Lets time pass until `work` has ended, or the test starts something else. */
  during<T>(work: Promise<T>): Promise<T> {
    clearTimeout(this.silence);
    this.awaited.add(work);
    this.latest = work;
    void this.run();
    return work.finally(() => {
      this.awaited.delete(work);
      if (this.latest !== work || this.awaited.size === 0) return;
      this.silence = setTimeout(() => {
        this.latest = undefined;
        void this.run();
      }, SILENCE_MS);
    });
  }

  async pass(ms: number) {
    await this.during(firstValueFrom(timer(ms, this)));
  }

  private get isAwaited() {
    return this.latest ? this.awaited.has(this.latest) : this.awaited.size > 0;
  }

  private async run() {
    if (this.running) return;
    this.running = true;
    while (this.isAwaited) {
      await nextTurn();
      const next = this.actions[0];
      if (!next || next.delay - this.frame > FAR_MS || isWorkingInThreads()) await vi.dynamicImportSettled();
      await nextTurn();
      if (!next || next !== this.actions[0] || !this.isAwaited || isWorkingInThreads()) continue;
      this.maxFrames = next.delay;
      this.flush();
    }
    this.running = false;
  }
}
