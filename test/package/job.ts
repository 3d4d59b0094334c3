/** Starting a copy of the product that was installed, and seeing that it works. */
import { execFile } from "node:child_process";
import { mkdtempSync, symlinkSync } from "node:fs";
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

/** The command that runs `spec` by npx in `dir`. It has run once, since a client would not wait for the install. */
export async function npxCommand(spec: string, dir: string): Promise<string[]> {
  // npx installs into npm's cache. This one shares only the downloads.
  const cache = mkdtempSync(join(dir, "cache-"));
  const { stdout: usual } = await run("npm", ["config", "get", "cache"]);
  symlinkSync(join(usual.trim(), "_cacache"), join(cache, "_cacache"));
  const args = ["--chdir", dir, "npx", "--yes", "--cache", cache, ...QUIET, "--package", spec, "deskwatch"];
  await run("env", [...args, "--version"]);
  return ["env", ...args];
}

/** What every copy must do: start a program, map it, act on it, and read its pixels. */
export async function expectMainJob(client: Connection): Promise<void> {
  expect((await ok(client, "launch", { command: "galculator" })).text).toContain('button "7"');
  await ok(client, "click", { target: 'button "7"' });
  expect((await ok(client, "click", { target: 'button "4"' })).text).toContain('="74"');
  expect((await ok(client, "ocr", { window: "galculator" })).data.text).toContain("Calculator");
}
