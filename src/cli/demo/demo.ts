/** `deskwatch demo`: a real MCP client, a daemon of its own, an application and a stand-in for MiMo. */

import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { StandInMimo } from "../../../adapters/mimo/stand-in.js";
import { DeskError } from "../../../streams/errors.js";
import type { Event } from "../../../streams/model.js";
import { safeJson } from "../../../streams/text.js";
import { print } from "../../base/output.js";
import { PACKAGE_DIR, VERSION } from "../../base/package.js";
import { type CallOutcome, succeeded, toOutcome } from "../../client/client.js";
import { readable } from "../watch.js";
import { type Scene, setScene } from "./scene.js";

const READY_S = 45;
/** Longer than a desktop's start and a launch may take together. */
const CALL_MS = 180_000;
const MAP_LINES = 12;
/** How soon a live view notices that its work has ended. */
const LIVE_WAIT_S = 0.2;
const SUBSCRIBE_POLL_MS = 20;
const INTERRUPTED = 130;

type Arguments = Record<string, unknown>;

const heading = (text: string): Promise<void> => print(`\n${styleText("bold", text, { stream: process.stdout })}`);

class Demo {
  private readonly client = new Client({ name: "deskwatch-demo", version: VERSION });

  constructor(
    private readonly scene: Scene,
    private readonly dir: string,
    private readonly mimo: StandInMimo,
  ) {}

  async play(): Promise<void> {
    const { window, calls, steps } = this.scene;
    await this.connect();
    await heading("1. Map the window once");
    await this.show("map", { window, limit: MAP_LINES });

    await heading("2. Act. Each answer says what changed, so no second map is needed");
    for (const { tool, ...args } of calls) await this.show(tool, args);

    await heading("3. Watch. The live stream, while one call runs several steps");
    await this.live({ window }, () => this.call("steps", { steps }));

    await heading("4. A MiMo turn, played by a stand-in: this is not MiMo, and no model runs");
    await this.live({ kinds: ["mimo"] }, () => this.turn());
  }

  /** A standalone server ends with its client, and its helpers with it. */
  close(): Promise<void> {
    return this.client.close();
  }

  private async connect(): Promise<void> {
    const { dir } = this;
    const { env, launch, window, ready } = this.scene;
    const shared = Object.entries(env).filter(([name]) => !/^(DESKWATCH|SCREENMIND)_/i.test(name));
    await writeFile(join(dir, "config.json"), safeJson({ log_level: "error", mimo_descriptor: this.mimo.descriptor }));
    const args = [join(PACKAGE_DIR, "dist/src/cli/main.js"), "serve", "--standalone", "--structured"];
    const server = { command: process.execPath, args, env: { ...Object.fromEntries(shared), DESKWATCH_HOME: dir } };
    await this.client.connect(new StdioClientTransport(server));
    await this.call("launch", launch);
    const { data } = await this.call("wait_for", { window, target: ready, timeout_s: READY_S });
    if (data?.matched) return;
    throw new DeskError("timeout", `The demo's window was not readable within ${READY_S} s. Run \`deskwatch doctor\`.`);
  }

  private async call(name: string, args: Arguments = {}): Promise<CallOutcome> {
    const result = await this.client.callTool({ name, arguments: args }, undefined, { timeout: CALL_MS });
    return succeeded(toOutcome(result as CallToolResult));
  }

  private async show(tool: string, args: Arguments): Promise<void> {
    await print(styleText("cyan", `> ${tool} ${safeJson(args)}`, { stream: process.stdout }));
    await print((await this.call(tool, args)).text);
  }

  /** Prints events as `deskwatch watch` does, until `work` has ended. */
  private async live(filter: Arguments, work: () => Promise<unknown>): Promise<void> {
    let since = (await this.call("status")).data?.cursor;
    let working = true;
    const follow = async (): Promise<void> => {
      for (let last = false; !last; ) {
        last = !working;
        const { data } = await this.call("watch", { ...filter, since, timeout_s: last ? 0 : LIVE_WAIT_S });
        const { events, cursor } = data as { events: Event[]; cursor: string };
        for (const event of events) await print(readable(event));
        since = cursor;
      }
    };
    const ended = (): void => {
      working = false;
    };
    await Promise.all([work().finally(ended), follow()]);
  }

  private async turn(): Promise<void> {
    const { mimo } = this;
    let collecting = true;
    const collected = this.call("mimo_watch_events", { session_id: mimo.session }).finally(() => {
      collecting = false;
    });
    const play = async (): Promise<void> => {
      while (collecting && mimo.streams.size === 0) await sleep(SUBSCRIBE_POLL_MS);
      await mimo.playTurn({ answer: "A stand-in answers." });
      mimo.publish("closed");
    };
    await Promise.all([collected, play()]);
  }
}

export async function demo(): Promise<void> {
  const interrupted = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]).then(() => {
    process.exitCode = INTERRUPTED;
  });
  const scene = setScene();
  const dir = await mkdtemp(join(tmpdir(), "deskwatch-demo-"));
  try {
    await print(`deskwatch ${VERSION} drives ${scene.description}, through MCP.`);
    const mimo = await StandInMimo.start(join(dir, "mimo"));
    const show = new Demo(scene, dir, mimo);
    await Promise.race([show.play(), interrupted]).finally(() => Promise.all([show.close(), mimo.close()]));
  } finally {
    await rm(dir, { recursive: true, force: true, maxRetries: 10 });
  }
  await print("\nThe demo has ended, and so has all that it started.");
}
