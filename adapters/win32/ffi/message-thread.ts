import { Worker } from "node:worker_threads";
import { Subject } from "rxjs";
import { bind } from "./bind.js";
import { declarations, Phase, type ThreadData } from "./message-loop.js";

const { kernel32 } = bind(declarations);

/** How long an exiting process waits for the thread to let go of its callbacks. */
const EXIT_WAIT_MS = 2000;

/** A worker that calls `runMessageLoop`. Hooks and windows need a thread that waits for Windows messages. */
export class MessageThread<Command, Notice> {
  /** Completes when the thread has ended. */
  readonly notices$ = new Subject<Notice>();
  private readonly data: ThreadData = {
    wake: kernel32.CreateEventW(null, 0, 0, null),
    phase: new Int32Array(new SharedArrayBuffer(4)),
  };
  private readonly worker: Worker;
  private readonly ended: Promise<void>;

  constructor(script: URL, fail: (error: Error) => void) {
    // At exit Node joins its workers, which never ends for one that waits in Windows, and aborts one in a callback.
    const atExit = (): void => {
      this.askToStop();
      Atomics.wait(this.data.phase, 0, Phase.stopping, EXIT_WAIT_MS);
    };
    process.on("exit", atExit);
    this.worker = new Worker(script, { workerData: this.data });
    this.worker.on("message", (notice: Notice) => this.notices$.next(notice)).on("error", fail);
    this.ended = new Promise((resolve) => {
      this.worker.once("exit", () => {
        process.off("exit", atExit);
        Atomics.store(this.data.phase, 0, Phase.stopped);
        kernel32.CloseHandle(this.data.wake);
        this.notices$.complete();
        resolve();
      });
    });
  }

  send(command: Command): void {
    if (Atomics.load(this.data.phase, 0) !== Phase.running) return;
    this.worker.postMessage(command);
    kernel32.SetEvent(this.data.wake);
  }

  close(): Promise<void> {
    this.askToStop();
    return this.ended;
  }

  private askToStop(): void {
    const before = Atomics.compareExchange(this.data.phase, 0, Phase.running, Phase.stopping);
    if (before === Phase.running) kernel32.SetEvent(this.data.wake);
  }
}
