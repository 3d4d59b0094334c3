/** Windows for tests: the machine itself, or on Linux Wine 10 on a private desktop. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type PrivateDesktop, startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { follow } from "./product.js";
import { compile } from "./wine/compile.js";
import { NODE_EXE, wineCommand } from "./wine/layout.mjs";
import { startPrefix, type WineOptions } from "./wine/prefix.js";
import { stage } from "./wine/stage.js";

export { compile, type WineOptions };

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));

export interface Command {
  command: string;
  args: string[];
  env: Record<string, string>;
}

interface Machine {
  /** Wine's X11 desktop, where xdotool can play the person. Absent on Windows itself. */
  desktop?: PrivateDesktop;
  /** The product: package.json, dist/, config/ and node_modules with Windows binaries. */
  root: string;
  /** Windows Node's executable. */
  node: string;
  /** A path of this machine as Windows programs write it. Arguments need this; `program` doesn't. */
  path(file: string | URL): string;
  /** The other way round. */
  local(path: string): string;
  /** How to start a Windows program with working standard streams. Wait for its `exit`, as `close` may never come. */
  command(program: string, args?: string[]): Command;
  stop(): Promise<void>;
}

export interface WindowsRig extends Machine {
  wine: boolean;
  /** For the test's own files, and removed at the end. Its name has a space and non-Latin letters. */
  dir: string;
  /** Starts a program that `kill` or the rig's `stop` ends. `env` adds to the environment. */
  spawn(program: string, args?: string[], env?: Record<string, string>): ChildProcessWithoutNullStreams;
  /** Runs a program to its end, and gives its output. Rejects unless it succeeds. */
  run(program: string, args?: string[], env?: Record<string, string>): Promise<string>;
}

const absolute = (file: string | URL) => (file instanceof URL ? fileURLToPath(file) : resolve(file));

function thisMachine(): Machine {
  return {
    root: PROJECT,
    node: process.execPath,
    path: absolute,
    local: (path) => path,
    command: (command, args = []) => ({ command, args, env: process.env as Record<string, string> }),
    stop: async () => {},
  };
}

async function wineMachine(dir: string, options: WineOptions): Promise<Machine> {
  await import("./wine/ready.js");
  const root = join(dir, "product");
  const [piped] = await Promise.all([compile(new URL("wine/piped.c", import.meta.url)), stage(PROJECT, root)]);
  const desktop = await startPrivateDesktop();
  const prefix = await startPrefix(desktop.env, options).catch(async (error) => {
    await desktop.stop();
    throw error;
  });
  const path = (file: string | URL) => `Z:${absolute(file).replaceAll("/", "\\")}`;
  return {
    desktop,
    root,
    node: NODE_EXE,
    path,
    local: (file) =>
      join(prefix.dir, "dosdevices", file.replace(/^./, (drive) => drive.toLowerCase()).replaceAll("\\", "/")),
    command(program, rest = []) {
      const exe = program.startsWith("/") ? path(program) : program;
      const [command, ...args] = wineCommand(prefix.dir, "wine64", piped, exe, ...rest);
      return { command, args, env: desktop.env };
    },
    async stop() {
      await prefix.stop();
      await desktop.stop();
    },
  };
}

/** Under Wine each rig has a new prefix, so a test may change the registry. */
export async function startWindows(options: WineOptions = {}): Promise<WindowsRig> {
  const wine = process.platform !== "win32";
  const dir = await mkdtemp(join(tmpdir(), "deskwatch Проба-"));
  const machine = wine ? await wineMachine(dir, options) : thisMachine();
  const running = new Set<ChildProcessWithoutNullStreams>();
  const start: WindowsRig["spawn"] = (program, rest, more) => {
    const { command, args, env } = machine.command(program, rest);
    const child = spawn(command, args, { env: { ...env, ...more }, cwd: dir });
    if (child.pid) running.add(child);
    return child.on("exit", () => running.delete(child));
  };
  return {
    ...machine,
    wine,
    dir,
    spawn: start,
    async run(program, args, env) {
      const child = start(program, args, env);
      child.stdin.end();
      const { code, stdout: output, stderr: errors } = await follow(child).ended;
      if (code !== 0) throw new Error(`${program} ended with ${code}.\n${output}${errors}`);
      return output;
    },
    async stop() {
      await Promise.all([...running].map((child) => child.kill("SIGKILL") && once(child, "exit")));
      await machine.stop();
      await rm(dir, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

/** The name and pid of each process whose name, less `.exe`, matches. */
export async function runningOf(rig: WindowsRig, names: string): Promise<string[]> {
  const all = await rig.run("tasklist", ["/fo", "csv", "/nh"]);
  return all.match(new RegExp(`^"(${names})\\.exe","\\d+"`, "gim")) ?? [];
}
