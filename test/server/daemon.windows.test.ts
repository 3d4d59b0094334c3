import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, expect, it } from "vitest";
import { type Product, startProduct } from "../support/product.js";
import { startWindows, type WindowsRig } from "../support/windows.js";
import { runDirOf } from "../support/wine/product.js";

let rig: WindowsRig;
let product: Product;
let main: string;
let home: string;

beforeAll(async () => {
  rig = await startWindows();
  main = rig.path(join(rig.root, "dist/src/cli/main.js"));
  home = join(rig.dir, "home");
  const { command, args, env } = rig.command(rig.node, [main]);
  product = await startProduct({ command: [command, ...args], env: { ...env, DESKWATCH_HOME: rig.path(home) } });
});
afterAll(async () => {
  await product?.stop();
  await rig?.stop();
});

const door = () => JSON.parse(readFileSync(join(runDirOf(rig, home), "door.json"), "utf8"));

it("elects one daemon, on a pipe with a random name, and replaces it when it is killed", async () => {
  const clients = await Promise.all([product.connect(), product.connect(), product.connect()]);
  const first = door();
  // Under Wine the home lies outside the profile, as a folder that others can read may.
  expect(existsSync(join(home, "run"))).toBe(!rig.wine);
  expect(first.address).toMatch(/^\\\\\.\\pipe\\deskwatch-[0-9a-f]{48}$/);
  for (const client of clients)
    expect((await client.call("status")).data.daemon).toMatchObject({ pid: first.pid, clients: 3 });
  expect(await product.cli(["daemon"])).toMatchObject({ code: 1, stderr: expect.stringContaining("running already") });

  const [starter, other] = clients;
  await starter.close();
  const waiting = other.call("watch", { kinds: ["mimo"], timeout_s: 50 });
  expect((await other.call("status")).data.daemon.pid).toBe(first.pid);
  await rig.run(rig.node, ["-e", `process.kill(${first.pid})`]);
  expect((await waiting).error.code).toBe("interrupted");
  expect((await other.call("watch", { kinds: ["mimo"] })).data.reset).toBe(true);
  expect(door().address).not.toBe(first.address);

  const { pid } = door();
  expect((await product.cli(["stop"])).stdout).toContain("Stopped");
  await expect(rig.run(rig.node, ["-e", `process.kill(${pid}, 0)`])).rejects.toThrow("ESRCH");
});

it("finds the same daemon from a host that passes only PATH", async () => {
  // Wine's user is the test's own, so there the default folder is tried. Node hands on its own USERPROFILE and the like.
  const kept = rig.wine ? ["PATH"] : ["PATH", "SYSTEMROOT", "DESKWATCH_HOME"];
  const env = rig.wine ? {} : { DESKWATCH_HOME: home };
  const host = `
    for (const name of Object.keys(process.env)) if (!${JSON.stringify(kept)}.includes(name.toUpperCase())) delete process.env[name];
    process.stdout.write(require("node:child_process").execFileSync(process.execPath, process.argv.slice(1)));`;
  try {
    // It exits only when its child's pipes have closed, so the daemon has inherited none. Wine's own stay open.
    const child = rig.spawn(rig.node, ["-e", host.replaceAll("\n", " "), main, "call", "status", "--json"], env);
    const [[line], [code]] = await Promise.all([once(createInterface(child.stdout), "line"), once(child, "exit")]);
    expect(code).toBe(0);
    const full = JSON.parse(await rig.run(rig.node, [main, "status", "--json"], env));
    expect(full.daemon.pid).toBe(JSON.parse(line).daemon.pid);
  } finally {
    await rig.run(rig.node, [main, "stop"], env);
  }
});
