import { mkdtempSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { windowsRunDir } from "../../../src/base/home.js";
import { type Connection, type Product, type ProductOptions, startProduct } from "../product.js";
import type { WindowsRig } from "../windows.js";

/** The run folder of a home, both as paths of this machine. */
export function runDirOf(rig: WindowsRig, home: string): string {
  const { username, homedir } = userInfo();
  return rig.local(windowsRunDir(rig.wine ? `C:\\users\\${username}` : homedir, rig.path(home)));
}

/**
 * The whole product (relay, daemon and helpers) on Windows Node, with a home whose path has a space and non-Latin
 * letters. The pids in its answers are those that Windows gives. `host` is a command that runs Node for us, and
 * `around` one of this machine's that runs it all.
 */
export function startWindowsProduct(
  rig: WindowsRig,
  options: Pick<ProductOptions, "env" | "config" | "home"> & { host?: string[]; around?: string[] } = {},
): Promise<Product> {
  const { host = [], around = [], home = mkdtempSync(join(rig.dir, "home-")) } = options;
  const [program, ...rest] = [...host, rig.path(rig.node), rig.path(join(rig.root, "dist/src/cli/main.js"))];
  const { command, args, env } = rig.command(program, rest);
  return startProduct({
    ...options,
    home,
    runDir: runDirOf(rig, home),
    command: [...around, command, ...args],
    env: { ...(rig.wine && env), DESKWATCH_HOME: rig.path(home), ...options.env },
  });
}

/** On a busy machine, Wine can take longer to start a helper than a call waits for one. */
export async function connectWhenReady(product: Product): Promise<Connection> {
  const client = await product.connect();
  const running = async () => {
    const { data, text } = await client.call("status");
    if (!data?.helpers.every(({ state }) => state === "running")) throw new Error(text);
  };
  await vi.waitFor(running, { timeout: 120_000, interval: 250 });
  return client;
}
