/** One application's queue. A hung application holds one thread of the pool, and fails only its own calls. */
import { abortError, DeskError } from "../../streams/errors.js";
import { APP_DEADLINE_MS } from "../../streams/ports.js";
import { NEVER_ABORTED } from "../../streams/wait.js";

const MAX_WAITING = 64;

/** One task's sole use of its application. */
export class Turn {
  /** Counts the calls made to the application. */
  calls = 0;
  /** A request to change something has gone out. */
  sent = false;
  /** COM references that are released when the turn is over. */
  readonly borrowed: bigint[] = [];
  private late = false;

  constructor(
    private readonly signal: AbortSignal,
    private readonly onLate: () => void,
  ) {}

  unresponsive(): DeskError {
    return new DeskError("unresponsive", "The application is not responding. Wait for it, then try again.", {
      delivered: this.sent ? "unknown" : "no",
    });
  }

  /** Throws if nobody waits for the task any more. */
  check(): void {
    if (this.late) throw this.unresponsive();
    if (this.signal.aborted && !this.sent) throw abortError(this.signal);
  }

  /** A native call can't be taken back: past the deadline the caller is told, and the task stays until it returns. */
  async call<T>(start: () => Promise<T>): Promise<T> {
    this.check();
    this.calls++;
    return this.watch(start());
  }

  async watch<T>(running: Promise<T>): Promise<T> {
    const timer = setTimeout(() => {
      this.late = true;
      this.onLate();
    }, APP_DEADLINE_MS);
    return running.finally(() => clearTimeout(timer));
  }
}

interface Task {
  turn: Turn;
  work(): Promise<void>;
  /** Absent for a task that runs however late. */
  refuse?(error: DeskError): void;
}

interface Lane {
  /** The first of them is running, and the others wait. */
  tasks: Task[];
  stuck: boolean;
}

export class Lanes {
  private readonly lanes = new Map<string, Lane>();

  /** `release` may wait for the application too. */
  constructor(private readonly release: (references: bigint[]) => Promise<void>) {}

  run<T>(key: string, signal: AbortSignal, work: (turn: Turn) => Promise<T>): Promise<T> {
    return new Promise((resolve, refuse) => {
      const turn = new Turn(signal, () => this.giveUp(key));
      const lane = this.lanes.get(key);
      if (lane?.stuck) throw turn.unresponsive();
      if (lane && lane.tasks.length > MAX_WAITING) {
        throw new DeskError("busy", `${MAX_WAITING} calls wait for this application. Try again.`, { delivered: "no" });
      }
      const checked = async (): Promise<T> => {
        turn.check();
        return work(turn);
      };
      this.enqueue(key, { turn, refuse, work: () => checked().then(resolve, refuse) });
    });
  }

  /** Runs work that frees things, and is never refused. Resolves when they have been freed, which a hung application puts off. */
  tidy(key: string, work: (turn: Turn) => void): Promise<void> {
    return new Promise((resolve) => {
      const turn = new Turn(NEVER_ABORTED, () => this.giveUp(key));
      const tidied = async (): Promise<void> => {
        work(turn);
        await turn.watch(this.release(turn.borrowed.splice(0)));
        resolve();
      };
      this.enqueue(key, { turn, work: tidied });
    });
  }

  private enqueue(key: string, task: Task): void {
    const lane = this.lanes.get(key) ?? { tasks: [], stuck: false };
    this.lanes.set(key, lane);
    if (lane.tasks.push(task) === 1) void this.drain(key, lane);
  }

  private async drain(key: string, lane: Lane): Promise<void> {
    for (let task = lane.tasks[0]; task; task = lane.tasks[0]) {
      await task.work();
      if (task.turn.borrowed.length > 0) await task.turn.watch(this.release(task.turn.borrowed));
      lane.stuck = false;
      lane.tasks.shift();
    }
    this.lanes.delete(key);
  }

  private giveUp(key: string): void {
    const lane = this.lanes.get(key) as Lane;
    lane.stuck = true;
    for (const { turn, refuse } of lane.tasks) refuse?.(turn.unresponsive());
    lane.tasks = lane.tasks.filter((task, index) => index === 0 || !task.refuse);
  }
}
