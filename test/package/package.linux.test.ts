/** The product as people get it: from a tarball, from a git URL, and by `npm start` in a checkout. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { startProduct } from "../support/product.js";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const NOT_COPIED = ["node_modules", "dist", ".git", ".cache"];
const INSTALL_MS = 400_000;

const dir = mkdtempSync(join(tmpdir(), "deskwatch package-"));
const checkout = join(dir, "checkout");
let packed: { filename: string; files: { path: string }[] };

const run = async (cwd: string, program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args, { cwd })).stdout;

/** The processes that have inherited this variable. It is one of the few that the daemon and its programs keep. */
const marked = (mark: string) =>
  readdirSync("/proc").flatMap((pid) => {
    try {
      const has = readFileSync(`/proc/${pid}/environ`, "utf8").includes(`XCURSOR_THEME=${mark}\0`);
      return has ? [readFileSync(`/proc/${pid}/cmdline`, "utf8")] : [];
    } catch {
      return [];
    }
  });

function expectDemo({ code, stdout, stderr }: { code: number | null; stdout: string; stderr: string }) {
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/2\. Act.*="84".*3\. Watch.*="42".*stand-in: this is not MiMo.*mimo ses_stand_in "ui"/s);
}

// Packing and `npm start` build, which must not happen under the other suites' feet.
beforeAll(async () => {
  cpSync(PROJECT, checkout, { recursive: true, filter: (path) => !NOT_COPIED.includes(basename(path)) });
  await run(checkout, "git", "init");
  await run(checkout, "git", "add", "--all");
  const anyone = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
  await run(checkout, "git", ...anyone, "commit", "--quiet", "--message", "All");
  symlinkSync(join(PROJECT, "node_modules"), join(checkout, "node_modules"));
  mkdirSync(join(checkout, "dist"));
  writeFileSync(join(checkout, "dist", "left-over.js"), "");
  [packed] = JSON.parse(await run(checkout, "npm", "pack", "--json", "--loglevel=error", "--pack-destination", dir));
});
afterAll(() => rmSync(dir, { recursive: true, force: true }));

it("packs only what runs, and its types", () => {
  const others = packed.files.filter(
    ({ path }) => !/^(dist\/(src|streams|adapters|chunks)\/.*\.(js|d\.ts)|config\/.*)$/.test(path),
  );
  expect(others.map(({ path }) => path).filter((path) => path !== "README.md")).toEqual([
    "LICENSE",
    "dist/chunks/LICENSES.txt",
    "package.json",
  ]);
});

it("names the flag that a global install from a git URL needs", async () => {
  const variables = ["npm_config_global=true", "_PACOTE_NO_PREPARE_=git+file:///clone"];
  await expect(run(checkout, "env", ...variables, "node", "scripts/prepare.mjs")).rejects.toThrow("--install-links");
});

describe("installs", { timeout: INSTALL_MS }, () => {
  const target = join(dir, "target");
  const installed = join(target, "node_modules", "deskwatch");
  const command = [join(target, "node_modules", ".bin", "deskwatch")];
  const install = async (spec: string) => {
    rmSync(installed, { recursive: true, force: true });
    mkdirSync(target, { recursive: true });
    await run(target, "npm", "install", "--prefix", target, "--prefer-offline", "--no-audit", "--no-fund", spec);
    // A chunk's name is a hash, which depends on where the packages lay when it was built.
    const named = packed.files.map(({ path }) => path).filter((path) => !/^dist\/chunks\/.*\.js$/.test(path));
    expect(named.filter((path) => !existsSync(join(installed, path)))).toEqual([]);
    const product = await startProduct({ command });
    onTestFinished(() => product.stop());
    const client = await product.connect();
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("map");
    expect((await client.call("status")).data.daemon.pid).toBe(product.daemonPid());
    return product;
  };

  it("from a tarball, serves a client, plays the demo and has the library's types", async () => {
    const product = await install(join(dir, packed.filename));
    expectDemo(await product.cli(["demo"], { env: { XCURSOR_THEME: target } }));
    expect(marked(target)).toEqual([]);

    cpSync(join(PROJECT, "test/client/library/consumer.mts"), join(target, "consumer.mts"));
    await run(target, join(PROJECT, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "consumer.mts");
    expect(Number(await run(target, process.execPath, "consumer.mjs", product.home))).toBe(product.daemonPid());
  });

  // The dependencies are those that the tarball brought.
  it("the same files from a git URL, and serves a client", async () => {
    await install(`git+${pathToFileURL(checkout)}`);
    expect(readFileSync(join(target, "package.json"), "utf8")).toContain("git+file:");
  });
});

it("starts with the demo where DISPLAY names no desktop, and otherwise watches", async () => {
  const desktop = await startPrivateDesktop();
  const product = await startProduct({ env: desktop.env });
  onTestFinished(() => product.stop().then(desktop.stop));
  rmSync(join(checkout, "dist"), { recursive: true });
  const start = (more: object) => {
    const env = { ...desktop.env, DESKWATCH_HOME: product.home, ...more };
    const child = spawn("npm", ["start", "--silent"], { cwd: checkout, env, detached: true });
    const ended = once(child, "close");
    const output: Buffer[] = [];
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => output.push(text));
    onTestFinished(() => void (child.exitCode ?? child.signalCode ?? process.kill(-Number(child.pid), "SIGKILL")));
    return {
      prints: (text: string) => expect.poll(() => output.join(""), { timeout: 60_000 }).toContain(text),
      /** As Ctrl+C does. */
      interrupt: () => process.kill(-Number(child.pid), "SIGINT") && ended,
    };
  };

  const demo = start({ DISPLAY: "unix:gone", XCURSOR_THEME: checkout });
  await demo.prints("2. Act");
  expect(marked(checkout).join()).toContain("galculator");
  await demo.interrupt();
  await expect.poll(() => marked(checkout)).toEqual([]);

  const watching = start({});
  await watching.prints("watching");
  desktop.spawn("galculator");
  await watching.prints('"galculator"');
  await watching.interrupt();
}, 180_000);
