import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { DeskError } from "../../streams/errors.js";

/** How long programs get to end by themselves, in steps of 50 ms. */
const GRACE_STEPS = 40;

/** Each input line is the list of process groups. The input ends when we close it, and also when we die. */
const SCRIPT = `
trap '' INT TERM HUP
while read -r line; do groups=$line; done
for group in $groups; do kill -TERM -$group; kill -CONT -$group; done
steps=0
for group in $groups; do
  while kill -0 $group && [ $steps -lt ${GRACE_STEPS} ]; do steps=$((steps + 1)); sleep 0.05; done
done
for group in $groups; do kill -KILL -$group; done
rm -rf -- "$1"
`;

function groupExists(group: number): boolean {
  try {
    return process.kill(-group, 0);
  } catch {
    return false;
  }
}

/** Ends the programs started through it, with their descendants, and removes a folder: even if this process is killed. */
export class Reaper {
  private readonly shell: ChildProcess;
  private readonly ended: Promise<unknown>;
  private groups: number[] = [];
  private stopping = false;

  constructor(dir: string) {
    this.shell = spawn("/bin/sh", ["-c", SCRIPT, "reaper", dir], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    this.ended = new Promise((resolve) => this.shell.once("exit", resolve).once("error", resolve));
    this.shell.stdin?.on("error", () => {});
    this.shell.unref();
  }

  spawn(command: string, args: readonly string[], options: SpawnOptions): ChildProcess {
    if (this.stopping) throw new DeskError("no_desktop", "This private desktop was stopped. Start another.");
    const child = spawn(command, args, { ...options, detached: true });
    if (child.pid === undefined) return child;
    this.adopt(child.pid);
    child.once("exit", () => this.report());
    return child;
  }

  /** `pid` leads a process group. */
  adopt(pid: number): void {
    this.groups.unshift(pid);
    this.report();
  }

  async stop(): Promise<void> {
    if (!this.stopping) {
      this.report();
      this.stopping = true;
      this.shell.ref();
      this.shell.stdin?.end();
    }
    await this.ended;
  }

  /** An empty group is forgotten, since its number may be given to a stranger. */
  private report(): void {
    if (this.stopping) return;
    this.groups = this.groups.filter(groupExists);
    this.shell.stdin?.write(`${this.groups.join(" ")}\n`);
  }
}
