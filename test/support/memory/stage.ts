/** The daemon's core on a desktop in memory, with real MCP clients, all in the test's own process. */
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Duplex, PassThrough } from "node:stream";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { afterEach, beforeEach } from "vitest";
import { Config } from "../../../src/base/config/file.js";
import { createLogger } from "../../../src/base/log.js";
import { VERSION } from "../../../src/base/package.js";
import { type ClientOptions, PROTOCOL } from "../../../src/protocol/handshake.js";
import { Clients } from "../../../src/server/clients.js";
import { createCore } from "../../../src/server/core.js";
import { Counters } from "../../../streams/counters.js";
import { type Connection, callerOf } from "../product.js";
import { backendOf } from "./backend.js";
import { Desktop } from "./desktop.js";
import { MemoryFixture } from "./fixture.js";

/** `variables` are the client's DESKWATCH_* variables, and the other options stand for the flags of `serve`. */
type Flags = ClientOptions & { variables?: Record<string, string> };

export type MemoryStage = Awaited<ReturnType<typeof startMemoryStage>>;

async function startMemoryStage(settings: object) {
  const home = mkdtempSync(join(tmpdir(), "deskwatch-"));
  writeFileSync(join(home, "config.json"), JSON.stringify(settings));
  const config = new Config(join(home, "config.json"));
  const log = createLogger(join(home, "deskwatch.log"), "info");
  const desktop = new Desktop();
  const { clock } = desktop;
  const backend = backendOf(desktop);
  const clients = new Clients(config, () => {});
  const core = createCore({
    backend,
    clock,
    log,
    counters: new Counters(),
    stateDir: home,
    runDir: home,
    flowsDir: join(home, "flows"),
    version: VERSION,
    settings: () => config.settings,
    settingsProblem: () => config.problem,
    clients: () => clients.count,
    clientPids: () => clients.pids,
  });
  core.person.listen(true);
  const connected: StdioServerTransport[] = [];

  /** A connection that no client has spoken on yet. */
  async function open({ variables = {}, ...flags }: Flags = {}) {
    const [up, down] = [new PassThrough(), new PassThrough()].map((stream) => stream.on("error", () => {}));
    const socket = Duplex.from({ readable: up, writable: down }).on("error", () => {});
    const options = { structured: true, ...flags };
    const hello = { protocol: PROTOCOL, version: VERSION, pid: process.pid, cwd: home, options, variables };
    // The welcome is the first line, and no part of MCP.
    await Promise.all([once(down, "data"), clients.add(socket as never, { request: "mcp", ...hello }, core)]);
    const transport = new StdioServerTransport(down, up);
    transport.onclose = () => socket.destroy();
    connected.push(transport);
    return transport;
  }

  async function connect(flags: Flags = {}, capabilities = {}) {
    const client = new Client({ name: "test", version: "0" }, { capabilities });
    await client.connect(await open(flags));
    const call = callerOf(client);
    return Object.assign(client, { call: (...args) => clock.during(call(...args)) }) as Connection;
  }

  async function stop() {
    await Promise.all(connected.map((transport) => transport.close()));
    await clock.during(core.close());
    await log.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }

  const fixture = new MemoryFixture(desktop);
  return { home, desktop, clock, backend, core, fixture, client: await connect(), open, connect, stop };
}

/** Gives each test a new daemon with these settings, a new desktop with the fixture on it, and a client. */
export function useMemoryStage(settings: object = {}): MemoryStage {
  const stage = {} as MemoryStage;
  beforeEach(async () => void Object.assign(stage, await startMemoryStage(settings)));
  afterEach(() => stage.stop?.());
  return stage;
}
