/**
 * The examples of the manual of 0.2.1, word for word. One that a later version breaks needs its upgrade step in
 * CHANGELOG.md. The Notepad exercise of autoit.md is in test/tools/compat/autoit/toolset.windows.test.ts, and the
 * services are installed for real by their own tests.
 */
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import sharp from "sharp";
import { expect, it, onTestFinished } from "vitest";
import { readConfig } from "../../src/base/config/file.js";
import { openCanvas } from "../support/canvas.js";
import { openInFirefox } from "../support/firefox.js";
import { startMimo } from "../support/mimo.js";
import { ok, waitFor } from "../support/results.js";
import { useLinuxStage } from "../support/stage.js";
import { wordsOf } from "./examples.js";

const stage = useLinuxStage();
const inHome = (...names: string[]) => join(stage.product.home, ...names);
const argumentsOf = (line: string) => wordsOf(line).map((word) => word.replace(/^~\//, inHome("/")));

/** Gives what Node printed, and rejects unless the exit code is 0. */
async function node(args: string[], more = {}): Promise<string> {
  const { env } = stage.product.server([], { HOME: inHome(), ...more });
  return (await promisify(execFile)(process.execPath, args, { env, cwd: inHome() })).stdout;
}

const run = (line: string, env = {}) => node([stage.product.server().args[0], ...argumentsOf(line)], env);

function start(line: string, env = {}) {
  const started = stage.product.start(argumentsOf(line), { env });
  onTestFinished(() => void started.child.kill());
  return started.output;
}

async function call(line: string): Promise<string> {
  const [, tool, json] = /^(\w+) +(.*)/.exec(line) ?? [];
  return (await ok(stage.client, tool, JSON.parse(json))).text;
}

async function toolsOf(args: string[], env = {}): Promise<string[]> {
  const client = await stage.product.connect({ args, env, structured: false });
  const { tools } = await client.listTools();
  await client.close();
  return tools.map(({ name }) => name);
}

it("README.md: a click answers with its diff", async () => {
  await ok(stage.client, "launch", { command: "galculator" });
  await ok(stage.client, "press", { keys: "1 2 * 7" });
  expect(await call(String.raw`click {"target": "button \"=\""}`)).toMatch(/^clicked e\d+ button "=".*textbox ="84"/s);
});

it("README.md and install.md: a host is registered, and the service is described", async () => {
  await run("deskwatch install claude-code", { CLAUDE_CONFIG_DIR: undefined });
  expect(JSON.parse(readFileSync(inHome(".claude.json"), "utf8")).mcpServers.deskwatch.args).toContain("serve");
  expect(await run("deskwatch service install --dry-run")).toContain("deskwatch-service");
});

it("cli.md: watches, saves a picture and calls a tool", async () => {
  const clients = async () => (await ok(stage.client, "status")).data.daemon.clients;
  const before = await clients();
  const live = start("deskwatch watch");
  const lines = start("deskwatch watch --kinds focus,window --seconds 30 --json");
  await expect.poll(clients).toBe(before + 2);
  await ok(stage.client, "launch", { command: "mousepad" });
  await expect.poll(() => live.stdout).toMatch(/opened window .*Mousepad/);
  await expect.poll(() => lines.stdout).toMatch(/"kind":"window".*Mousepad/);

  await run("deskwatch shot --out editor.png --window mousepad --width 800");
  expect(await sharp(inHome("editor.png")).metadata()).toMatchObject({ format: "png" });

  await ok(stage.client, "type", { text: "Kept" });
  await ok(stage.client, "act", { action: "menu", value: "File > Save As" });
  await ok(stage.client, "type", { target: 'textbox "Name"', text: inHome("kept.txt"), clear: true });
  await run(String.raw`deskwatch call click '{"target": "button \"Save\""}'`);
  await expect.poll(() => readFileSync(inHome("kept.txt"), "utf8")).toContain("Kept");
});

it("using.md, cli.md and library.md: works a page in Firefox", async () => {
  const page = `<title>Sign in</title>
    <label><input type="checkbox"
      onchange="note.textContent = 'Not on a shared computer'; document.title = 'Account'">Remember me</label>
    <button onclick="note.textContent = 'Welcome'">Sign in</button><p id="note"></p>`;
  writeFileSync(inHome("page.html"), page);
  onTestFinished(openInFirefox(stage.desktop, pathToFileURL(inHome("page.html")).href).stop);
  // Firefox names the elements a moment after they show.
  await waitFor(stage.client, { window: "sign in", target: 'button "Sign in"' });

  expect(await call('map    {"window": "sign in"}')).toMatch(/e\d+ checkbox "Remember me"/);
  expect(await call('click  {"target": "Remember me"}')).toMatch(/~ e\d+ checkbox "Remember me" \+checked/);
  await waitFor(stage.client, { window: "firefox", text: "Not on a shared computer" });
  // The tab would be the first match, so the page has changed its title.
  await waitFor(stage.client, { window: "firefox", target: 'tab "Account"' });
  expect(await run('deskwatch map --window firefox --query "sign in" --limit 20')).toMatch(/e\d+ button "Sign in"/);

  const program = `import { connect } from "deskwatch";

const desk = await connect();
desk.focus$.subscribe(({ window, element }) => console.log(window.title, element?.name));

const { elements } = await desk.call("map", { window: "firefox", query: "sign in" });
await desk.call("click", { target: elements[0].ref });
desk.close();`;
  mkdirSync(inHome("node_modules"));
  symlinkSync(fileURLToPath(new URL("../..", import.meta.url)), inHome("node_modules", "deskwatch"));
  writeFileSync(inHome("example.mjs"), program);
  await node(["example.mjs"]);
  await waitFor(stage.client, { window: "firefox", text: "Welcome" });
});

it("pixels.md: clicks a text that is only drawn", async () => {
  const canvas = await openCanvas(stage, "Game");
  onTestFinished(canvas.stop);
  expect(await call('map {"window": "Game"}')).toContain("incomplete: the window exposes no accessibility tree");
  expect(await call('map {"window": "Game", "ocr": true}')).toMatch(/e\d+ text "Launch rocket"/);
  expect(await call('click {"target": "Launch rocket"}')).toContain("pixels changed in");
  await expect.poll(async () => (await canvas.state()).count).toBe(1);
});

it("configuration.md: the sample file is read", () => {
  const sample = `{
  "version": 1,
  "allow_foreground": false, // leave my mouse and keyboard alone
  "ignore": ["KeePassXC", "Signal"],
}`;
  writeFileSync(inHome("sample.json"), sample);
  expect(readConfig(inHome("sample.json"))).toMatchObject({
    allow_foreground: false,
    ignore: expect.arrayContaining(["KeePassXC", "Signal", "Bitwarden"]),
  });
});

it("http.md: serves with a token", async () => {
  const token = "0123456789abcdef".repeat(4);
  // Port 3000 may be another program's.
  const output = start("deskwatch serve --transport http --port 0", { MCP_AUTH_TOKEN: token });
  const address = () => /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(output.stderr)?.[0];
  await expect.poll(address).toBeDefined();
  const client = new Client({ name: "test", version: "0" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(String(address())), { requestInit }));
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("map");
  await client.close();
});

it("memory.md: archives a shot, and reports it", async () => {
  mkdirSync(inHome("task"));
  expect(await toolsOf(["--tools", "core,memory"])).toContain("configure_session");
  const args = argumentsOf("deskwatch serve --tools core,memory --workspace ~/task").slice(1);
  await ok(await stage.product.connect({ args }), "shot", { screen: true });
  await run("deskwatch report --workspace ~/task");
  expect(readFileSync(inHome("deskwatch-report.html"), "utf8")).toContain("data:image/");
});

it("migration.md: each registration offers the tools that are on record", async () => {
  const surface = readFileSync(new URL("surface.txt", import.meta.url), "utf8");
  for (const name of ["mimo-desktop", "vista", "autoit", "core", "cvision"]) {
    const tools = await toolsOf(["--tools", name], name === "autoit" ? { MCP_FILE_ROOTS: '["C:\\\\Work"]' } : {});
    const recorded = surface.match(new RegExp(`(?<=^toolset ${name} has )\\w+$`, "gm"));
    expect(tools.sort()).toEqual(recorded?.sort());
  }
});

it("mimo.md: lists the sessions, and has a turn answered", async () => {
  const mimo = await startMimo();
  mimo.remember("user", "An earlier turn, which tells the model");
  const env = { DESKWATCH_MIMO_DESCRIPTOR: mimo.descriptor };
  expect(await run("deskwatch call mimo_list_sessions", env)).toContain(mimo.session);
  const line = `deskwatch call mimo_send_and_watch '{"session_id": "ses_abc123", "message": "Summarise README.md"}'`;
  expect(JSON.parse(await run(line.replace("ses_abc123", mimo.session), env))).toMatchObject({ ok: true });
});

it("desktops.md: starts two programs on an isolated desktop", async () => {
  const first = await call('launch {"command": "mousepad", "isolated": true, "width": 1280, "height": 800}');
  expect(first).toMatch(/Mousepad.*desktop d1/);
  expect(await call('launch {"command": "galculator", "desktop": "d1"}')).toMatch(/galculator.*desktop d1/);
});
