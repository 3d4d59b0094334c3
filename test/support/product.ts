import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { locate } from "../../src/base/home.js";
import { toOutcome } from "../../src/client/client.js";
import { stopDaemon } from "../../src/client/control.js";
import { jsonSchemaValidator } from "./validator.js";

export const CLI = fileURLToPath(new URL("../../dist/src/cli/main.js", import.meta.url));

export const MIB = 2 ** 20;
/** For each process: all that it may write to, the stacks of its threads included. */
export const CAP = 512 * MIB;
/** Runs a command under a cap, where the system has a way to set one. */
export const capped = (bytes = CAP) => (process.platform === "linux" ? ["prlimit", `--data=${bytes}`] : []);
export const CAPPED = [...capped(), process.execPath, CLI];

type Env = Record<string, string | undefined>;
// biome-ignore lint/suspicious/noExplicitAny: tests reach into results freely, and assert what they find
type Json = any;

/** What would lead to the desktop, or the settings, of whoever runs the tests. */
const NOT_INHERITED =
  /^(DISPLAY|WAYLAND_DISPLAY|SWAYSOCK|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|AT_SPI_|DESKWATCH_|SCREENMIND_|MIMO_DESKTOP_)/;

/** Less than a test may take, so that its failure names the command. */
const HUNG_MS = 80_000;

export interface ProductOptions {
  /** Added to this process's environment, less its desktop. Undefined removes a variable. */
  env?: Env;
  /** The content of config.json. */
  config?: object | string;
  /** What runs `deskwatch`, such as `["winnode", "Z:/…/main.js"]`. */
  command?: string[];
  /** An empty folder, in place of a new one. */
  home?: string;
  /** Where the daemon leaves its door, if that is not in the home. */
  runDir?: string;
}

export interface Result {
  text: string;
  /** `structuredContent`. */
  data: Json;
  isError: boolean;
  /** A failure's JSON. */
  error: Json;
  image?: { data: Buffer; mimeType: string };
}

export type Connection = Client & {
  call(tool: string, args?: Record<string, unknown>, options?: RequestOptions): Promise<Result>;
  /** The relay's. */
  pid: number;
  stderr(): string;
};

export type Product = Awaited<ReturnType<typeof startProduct>>;

/** Collects a program's output until it ends. */
export function follow(child: ChildProcessWithoutNullStreams) {
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  // Under Wine a detached daemon keeps the pipes open, so `close` may never come.
  const closed = once(child, "close");
  const ended = once(child, "exit").then(async ([code]) => {
    await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, 500))]);
    return { code: code as number | null, ...output };
  });
  return { output, ended };
}

/** Calls tools through a client, and takes their results apart. */
export function callerOf(client: Client): Connection["call"] {
  return async (name, args = {}, requestOptions) => {
    const outcome = toOutcome(
      (await client.callTool({ name, arguments: args }, undefined, requestOptions)) as CallToolResult,
    );
    const error = outcome.isError && outcome.text.startsWith("{") ? JSON.parse(outcome.text) : undefined;
    return { ...outcome, data: outcome.data, error };
  };
}

/** The built product in a home of its own. The first `connect` or `cli` that needs the daemon starts it. */
export async function startProduct(options: ProductOptions = {}) {
  const { env, config, command = [process.execPath, CLI], home = mkdtempSync(join(tmpdir(), "deskwatch-")) } = options;
  if (config !== undefined) {
    writeFileSync(join(home, "config.json"), typeof config === "string" ? config : JSON.stringify(config));
  }
  const [program, ...leading] = command as [string, ...string[]];
  const clients: Client[] = [];

  function environment(more?: Env) {
    const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
    // Reading extra certificates can triple the time of Node's start, and the product makes no TLS connection.
    const own = { DESKWATCH_HOME: home, ...env, ...more, NODE_EXTRA_CA_CERTS: undefined };
    const all = { ...Object.fromEntries(inherited), ...own };
    return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)) as Record<string, string>;
  }

  /** Starts a command, for a test that talks to it or ends it itself. */
  function start(args: string[], options: { env?: Env } = {}) {
    const child = spawn(program, [...leading, ...args], { env: environment(options.env), windowsHide: true });
    return { child, ...follow(child) };
  }

  async function cli(args: string[], options: { env?: Env; input?: string } = {}) {
    const { child, output, ended } = start(args, options);
    child.stdin.end(options.input);
    const result = await Promise.race([ended, sleep(HUNG_MS, undefined, { ref: false })]);
    if (result) return result;
    const threads = spawnSync("ps", ["-Lo", "stat,wchan:24,comm", "-p", `${child.pid}`]).stdout ?? "";
    child.kill("SIGKILL");
    throw new Error(`deskwatch ${args.join(" ")} has not ended. It wrote ${JSON.stringify(output)}\n${threads}`);
  }

  /** What a host needs to start `serve`. */
  function server(args: string[] = [], more?: Env) {
    return { command: program, args: [...leading, "serve", ...args], env: environment(more), stderr: "pipe" as const };
  }

  /** `args` are added to `--structured`, unless `structured` is false. Results are checked against their schemas. */
  async function connect(options: { args?: string[]; env?: Env; structured?: boolean } = {}): Promise<Connection> {
    const flags = [...(options.structured === false ? [] : ["--structured"]), ...(options.args ?? [])];
    const transport = new StdioClientTransport(server(flags, options.env));
    let stderr = "";
    transport.stderr?.on("data", (chunk) => {
      stderr += chunk;
    });
    const client = new Client({ name: "test", version: "0" }, { jsonSchemaValidator });
    clients.push(client);
    await client.connect(transport).catch((cause) => {
      throw new Error(`${cause.message}\n${stderr}`, { cause });
    });
    await client.listTools();
    return Object.assign(client, { call: callerOf(client), pid: transport.pid as number, stderr: () => stderr });
  }

  return {
    home,
    connect,
    cli,
    start,
    server,
    /** The daemon's log so far. */
    log: () => readFileSync(join(home, "logs", "deskwatch.log"), "utf8"),
    /** The pid of the daemon that last opened its door. */
    daemonPid: (): number =>
      JSON.parse(readFileSync(join(options.runDir ?? join(home, "run"), "door.json"), "utf8")).pid,
    /** Closes the clients, stops the daemon and removes the home. */
    async stop() {
      await Promise.all(clients.map((client) => client.close()));
      // What `stop` does needs no process of its own, unless the product is another copy or has to find its home.
      if (options.command || !environment().DESKWATCH_HOME) await cli(["stop"]);
      else await stopDaemon(locate(environment()));
      rmSync(home, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
