/** Starts the application of test/fixtures/README.md, and speaks its protocol. */
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { PrivateDesktop } from "../../adapters/private-desktop/index.js";

export const TOOLKITS = ["gtk3", "gtk4", "qt", "chromium"] as const;
export type Toolkit = (typeof TOOLKITS)[number];

export interface FixtureState {
  name: string;
  password: string;
  /** GTK 4 only. */
  unlabelled?: string;
  notes: string;
  agree: boolean;
  colour: string;
  volume: number;
  count: number;
  submits: number;
  answer: "ok" | "cancel" | null;
  dialog: boolean;
  item: string | null;
  scroll: number;
  clicked: string[];
  pointer: { type: "down" | "up" | "move"; button: number; x: number; y: number; ctrl: boolean; shift: boolean }[];
  keys: { key: string; ctrl: boolean; alt: boolean; shift: boolean }[];
}

export interface Speaker {
  /** Resolves once the command has been applied. Calls may overlap; they are applied in order. */
  send(line: string): Promise<unknown>;
  state(): Promise<FixtureState>;
}

export interface Program {
  pid: number;
  stop(): Promise<void>;
}

export interface Fixture extends Speaker, Program {
  /** Chromium adds its own name to this in the window's title. */
  title: string;
}

type Desktop = Pick<PrivateDesktop, "spawn" | "dir">;

const STDERR_TAIL_CHARS = 2000;
const source = (name: string) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

/** Resolves once the application says that it is ready. */
export async function speak(child: {
  stdin: Writable | null;
  stdout: Readable | null;
  stderr?: Readable | null;
}): Promise<Speaker> {
  const { stdin, stdout, stderr } = child;
  if (!stdin || !stdout) throw new Error("Start the fixture with pipes for its input and output.");
  let complaints = "";
  stderr?.on("data", (chunk) => {
    complaints = (complaints + chunk).slice(-STDERR_TAIL_CHARS);
  });
  // A write to an application that has ended shows as a missing answer.
  stdin.on("error", () => {});
  const lines = createInterface({ input: stdout })[Symbol.asyncIterator]();
  const answer = async (to: string) => {
    const { value, done } = await lines.next();
    if (done) throw new Error(`The fixture ended without answering "${to}". ${complaints}`);
    const reply = JSON.parse(value);
    if (reply.error) throw new Error(`The fixture refused "${to}": ${reply.error}`);
    return reply;
  };
  const send = (line: string) => {
    stdin.write(`${line}\n`);
    return answer(line);
  };
  await answer("start");
  return { send, state: () => send("state") };
}

export async function startFixture(desktop: Desktop, toolkit: Toolkit, { title = "Fixture" } = {}): Promise<Fixture> {
  return toolkit === "chromium" ? startPage(desktop, title) : startScript(desktop, `${toolkit}.py`, title);
}

export async function startScript(
  desktop: Desktop,
  script: string,
  title: string,
  ...args: string[]
): Promise<Fixture> {
  const env = { GSK_RENDERER: "cairo", PYTHONDONTWRITEBYTECODE: "1" };
  const child = desktop.spawn("/usr/bin/python3", [source(script), title, ...args], { stdio: "pipe", env });
  return { title, ...(await speak(child)), ...program(child) };
}

/** These keep it from greeting, and from reaching any other machine. */
export const CHROMIUM_ARGUMENTS = [
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  "--no-first-run",
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-popup-blocking",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--password-store=basic",
  // Leaves out the bar that warns of these flags.
  "--test-type",
];

/**
 * A browser of its own, as a person would start it: without its accessibility flag. It can reach loopback only.
 * `without` names features to leave out. The hidden pages that it loads in advance are almost half of its start.
 */
export function openInChromium(
  desktop: Desktop,
  url: string,
  without = process.env.CHROMIUM_WITHOUT,
): Program & { ended: Promise<unknown> } {
  const profile = mkdtempSync(join(desktop.dir, "chromium-"));
  mkdirSync(join(profile, "Default"));
  // Else an offer to save the password may open over the page.
  writeFileSync(join(profile, "Default", "Preferences"), JSON.stringify({ credentials_enable_service: false }));
  // Else the tab's name gets its use of memory, whenever that has been measured.
  const hovercard = { memory_usage_enabled: false };
  writeFileSync(join(profile, "Local State"), JSON.stringify({ browser: { hovercard } }));
  const child = desktop.spawn("chromium", [
    `--user-data-dir=${profile}`,
    ...(without ? [`--disable-features=${without}`] : []),
    ...CHROMIUM_ARGUMENTS,
    "--window-size=900,700",
    url,
  ]);
  return program(child);
}

export function program(child: ChildProcess): Program & { ended: Promise<unknown> } {
  const pid = child.pid ?? 0;
  const ended = once(child, "exit").catch(() => {});
  const stop = async () => {
    if (pid && child.exitCode === null && child.signalCode === null) process.kill(-pid, "SIGKILL");
    await ended;
  };
  return { pid, ended, stop };
}

async function startPage(desktop: Desktop, title: string): Promise<Fixture> {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const server = createServer(async (request, response) => {
    if (request.url === "/commands") {
      response.setHeader("content-type", "text/event-stream");
      return createInterface({ input: stdin }).on("line", (line) => response.write(`data: ${line}\n\n`));
    }
    if (request.url === "/answer") {
      stdout.write(`${await text(request).catch(() => "{}")}\n`);
      return response.end();
    }
    const [file, type] = request.url === "/web.js" ? ["web.js", "text/javascript"] : ["web.html", "text/html"];
    return response.setHeader("content-type", type).end(readFileSync(source(file)));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address() as AddressInfo;
  const query = new URLSearchParams({ title, items: process.env.FIXTURE_ITEMS ?? "100" });
  const { pid, stop, ended } = openInChromium(desktop, `http://127.0.0.1:${port}/?${query}`);
  void ended.then(() => {
    server.close().closeAllConnections();
    stdout.end();
  });
  return { title, pid, stop, ...(await speak({ stdin, stdout })) };
}
