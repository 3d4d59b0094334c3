/** Starting a copy of the product that was installed, and seeing that it works. */
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { type Connection, type Product, startProduct } from "../support/product.js";
import { ok } from "../support/results.js";

const run = promisify(execFile);
export const QUIET = ["--prefer-offline", "--no-audit", "--no-fund"];

/** The product that `command` runs, on a private desktop. Both end with the test. */
export async function startOnDesktop(command: string[]): Promise<Product> {
  const desktop = await startPrivateDesktop();
  const product = await startProduct({ command, env: desktop.env });
  onTestFinished(() => product.stop().then(desktop.stop));
  return product;
}

const npmSetting = async (name: string) => (await run("npm", ["config", "get", name])).stdout.trim();

/** An npx that has never run `spec`. Its cache is a new one in `dir`, which shares only npm's downloads. */
export async function newNpx(spec: string, dir: string) {
  const cache = mkdtempSync(join(dir, "cache-"));
  symlinkSync(join(await npmSetting("cache"), "_cacache"), join(cache, "_cacache"));
  const flags = ["--yes", "--cache", cache, "--userconfig", await npmSetting("userconfig"), ...QUIET];
  const args = ["--chdir", dir, "npx", ...flags, "--package", spec, "deskwatch"];
  return {
    /** npx installs a tarball or a git URL anew at each run, which takes minutes on a busy machine. */
    run: (words: string[], env: object = {}) => run("env", [...args, ...words], { env: { ...process.env, ...env } }),
    emptyCache: () => rmSync(join(cache, "_npx"), { recursive: true }),
  };
}

/** What every copy must do: start a program, map it, act on it, and read its pixels. */
export async function expectMainJob(client: Connection): Promise<void> {
  expect((await ok(client, "launch", { command: "galculator" })).text).toContain('button "7"');
  await ok(client, "click", { target: 'button "7"' });
  expect((await ok(client, "click", { target: 'button "4"' })).text).toContain('="74"');
  expect((await ok(client, "ocr", { window: "galculator" })).data.text).toContain("Calculator");
}
