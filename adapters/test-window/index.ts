import { type ChildProcess, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { fileURLToPath } from "node:url";
import { fromEvent, merge } from "rxjs";
import { DeskError } from "../../streams/errors.js";
import { first } from "../../streams/wait.js";
import type { Reply, Request, WindowState } from "./protocol.js";

const REPLY_MS = 30_000;
/** A Node script, whose argument is the window's title. */
export const TEST_WINDOW = fileURLToPath(new URL("main.js", import.meta.url));

/** A window of our own, in a process of its own: for `doctor`, which must touch no other. */
export class TestWindow {
  /** The title is random, so that no other window has it. */
  readonly title = `deskwatch test window ${randomInt(1e5, 1e6)}`;
  private readonly child: ChildProcess;
  private readonly ended: Promise<Reply>;

  private constructor(env: NodeJS.ProcessEnv) {
    const stdio = ["ignore", "ignore", "ignore", "ipc"] as const;
    this.child = spawn(process.execPath, [TEST_WINDOW, this.title], { env, stdio: [...stdio], windowsHide: true });
    const problem = "The test window has ended. Run the command again, and leave the window alone meanwhile.";
    this.ended = new Promise((resolve) => {
      for (const event of ["exit", "error"]) this.child.on(event, () => resolve({ problem }));
    });
  }

  static async open(env: NodeJS.ProcessEnv): Promise<TestWindow> {
    const window = new TestWindow(env);
    try {
      await window.reply();
      return window;
    } catch (error) {
      await window.close();
      throw error;
    }
  }

  /** One request at a time. Each gives the window's state. */
  ask(request: Request = { kind: "state" }): Promise<WindowState> {
    this.child.send(request, () => {});
    return this.reply();
  }

  async close(): Promise<void> {
    this.child.kill("SIGKILL");
    await this.ended;
  }

  private async reply(): Promise<WindowState> {
    const replies = fromEvent(this.child, "message", (message) => message as Reply);
    const reply = await first(merge(replies, this.ended), AbortSignal.timeout(REPLY_MS)).catch(() => ({
      problem: `The test window was silent for ${REPLY_MS / 1000} s. Run the command again.`,
    }));
    if ("problem" in reply) throw new DeskError("interrupted", reply.problem);
    return reply.state;
  }
}
