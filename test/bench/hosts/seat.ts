/** A new user's machine for one host: a private desktop with the fixture, an empty home, and the stand-in. */
import { type ChildProcessWithoutNullStreams, execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { PrivateDesktop } from "../../../adapters/private-desktop/index.js";
import { type Fixture, startFixture } from "../../support/fixture.js";
import { CLI, follow } from "../../support/product.js";
import { withDesktop } from "../rig/scene.js";
import { Conversation, TURN_MS } from "./conversation.js";
import { startModel } from "./model.js";
import { type HostProgram, installed } from "./programs.js";

/** All that a host gets of the environment, so that it finds no key or setting of whoever runs this. */
const PASSED_ON = /^(LANG|DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR|DESKWATCH_PRIVATE_DESKTOP)$/;

export interface Seat {
  host: HostProgram;
  /** The host's whole environment. */
  env: Record<string, string>;
  /** Writes a file, by its path in the home. */
  write(name: string, text: string): void;
  fixture: Fixture;
  /** The output of a deskwatch command that must succeed. */
  cli(...args: string[]): Promise<string>;
  /** The command that runs the host with these arguments, and with nothing of its caller's environment. */
  command(args: string[]): string[];
  /** Runs the host, and plays the model until it has our tools. `input` is written to the host, and left open. */
  start(args: string[], input?: string): Promise<Conversation>;
  /** Plays the model for a host that something else starts. */
  listen(): Promise<Conversation>;
}

/**
 * Gemini CLI withholds XAUTHORITY, which deskwatch then asks the session for. It never takes a private desktop's window
 * manager for the user's, so this stands in for systemd's user manager. Gives the folder to put on the PATH.
 */
function fakeUserManager({ dir, env }: PrivateDesktop): string {
  const bin = join(dir, "bin");
  const listing = ["DISPLAY", "XAUTHORITY"].map((name) => `${name}=${env[name]}\n`).join("");
  mkdirSync(bin);
  mkdirSync(join(`${env.XDG_RUNTIME_DIR}`, "systemd"));
  writeFileSync(join(bin, "systemctl.txt"), listing);
  writeFileSync(join(bin, "systemctl"), '#!/bin/sh\n[ "$2" = show-environment ] && cat "$0.txt"\n', { mode: 0o755 });
  return bin;
}

export async function withSeat<T>(host: HostProgram, work: (seat: Seat) => Promise<T>): Promise<T> {
  const program = await installed(host);
  return withDesktop(async (desktop) => {
    const model = await startModel(host.dialect);
    const home = join(desktop.dir, "home");
    const cwd = join(home, "project");
    const env = {
      ...Object.fromEntries(Object.entries(desktop.env).filter(([name]) => PASSED_ON.test(name))),
      ...{ HOME: home, DO_NOT_TRACK: "1", HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: "127.0.0.1" },
      ...host.env(model.url),
      // A user may move this folder, and a host that withholds the variable would hide their settings.
      XDG_CONFIG_HOME: join(home, "settings"),
      PATH: `${fakeUserManager(desktop)}:${desktop.env.PATH}`,
    };
    const cli: Seat["cli"] = async (...args) =>
      (await promisify(execFile)(process.execPath, [CLI, ...args], { env, cwd, timeout: TURN_MS })).stdout;
    const begin = async (conversation: Conversation): Promise<Conversation> => {
      await conversation.begin(host.search);
      return conversation;
    };
    const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const command: Seat["command"] = (args) => ["env", "-i", ...assignments, program, ...args];
    const start: Seat["start"] = (args, input) => {
      const child = desktop.spawn("env", command(args).slice(1), { cwd, stdio: "pipe" });
      // A headless host reads its standard input to the end before it starts.
      if (input === undefined) child.stdin?.end();
      else child.stdin?.write(input);
      return begin(new Conversation(model, follow(child as ChildProcessWithoutNullStreams)));
    };
    const write: Seat["write"] = (name, text) => {
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), text);
    };
    mkdirSync(cwd, { recursive: true });
    try {
      for (const [name, text] of Object.entries(host.files(model.url))) write(name, text);
      const fixture = await startFixture(desktop, "gtk3");
      return await work({
        host,
        env,
        write,
        fixture,
        cli,
        command,
        start,
        listen: () => begin(new Conversation(model)),
      });
    } finally {
      model.close();
      await cli("stop");
    }
  });
}
