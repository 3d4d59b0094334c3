import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import type { Connection } from "../support/product.js";
import { cursorNow, ok } from "../support/results.js";
import { compile, startWindows, type WindowsRig } from "../support/windows.js";
import { startWindowsProduct } from "../support/wine/product.js";

let rig: WindowsRig;
let exe: string;
beforeAll(async () => {
  rig = await startWindows();
  exe = await compile(new URL("../fixtures/win32/host.c", import.meta.url), { libs: ["advapi32"] });
});
afterAll(() => rig?.stop());

// Each case starts two daemons at most, which is slow under Wine on a busy machine.
vi.setConfig({ testTimeout: 240_000 });

const daemonOf = async (client: Connection): Promise<number> => (await ok(client, "status")).data.daemon.pid;

/** A daemon that a host of that kind has started, and the product as any other program sees it. */
async function startedBy(mode: string) {
  const product = await startWindowsProduct(rig);
  const hosted = await startWindowsProduct(rig, { home: product.home, host: [exe, mode] });
  onTestFinished(() => product.stop());
  const first = await hosted.connect();
  onTestFinished(() => first.close());
  return { product, first, pid: await daemonOf(first) };
}

it("outlives a host whose job allows breakaway", async () => {
  const { product, first, pid } = await startedBy("breakaway");
  const second = await product.connect();
  await first.close();
  await expect.poll(async () => (await ok(second, "status")).data.daemon).toMatchObject({ pid, clients: 1 });
  await rig.run(rig.node, ["-e", `process.kill(${pid}, 0)`]);
  expect(await daemonOf(second)).toBe(pid);
});

it("costs the others one call when a host's job takes it along", async () => {
  const { product, first } = await startedBy("job");
  const second = await product.connect();
  const waiting = second.call("watch", { kinds: ["mimo"], timeout_s: 50 });
  const since = await cursorNow(second);
  await first.close();
  expect((await waiting).error.code).toBe("interrupted");
  expect((await ok(second, "watch", { since })).data.reset).toBe(true);
  expect(await daemonOf(second)).toBe(product.daemonPid());
});

// Windows itself would ask the person.
if (process.platform !== "win32") {
  it("when elevated, serves its starter alone unless the config allows more, and ends with it", async () => {
    const { product, first, pid } = await startedBy("elevated");
    const status = (env = {}) => product.cli(["status", "--json"], { env });
    expect(await status({ DESKWATCH_SHARE_ELEVATED: "true" })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/runs as administrator.*share_elevated/),
    });
    expect((await product.cli(["pause"])).code).toBe(0);
    expect((await ok(first, "status")).text).toContain("paused");

    const config = join(product.home, "config.json");
    writeFileSync(config, '{ "share_elevated": true }');
    expect(JSON.parse((await status()).stdout).daemon.pid).toBe(pid);
    writeFileSync(config, "{}");
    expect((await status()).code).toBe(1);

    await first.close();
    await expect.poll(product.log).toContain("Stopping: it is elevated");
    await product.connect();
    expect(product.daemonPid()).not.toBe(pid);
  });
}
