import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { type Product, startProduct } from "../../support/product.js";
import { runningOf, startWindows, type WindowsRig } from "../../support/windows.js";
import { placePointer } from "../../support/windows-stage.js";
import { startWin32Fixture } from "../../support/wine/fixture.js";
import { checksIn, having, SELF_TEST, TRIALS } from "./report.js";

let rig: WindowsRig;
let product: Product;

beforeAll(async () => {
  rig = await startWindows();
  if (rig.wine) {
    // A program that keeps Wine's desktop, and so the pointer's place, alive.
    await startWin32Fixture(rig, { title: "Bystander" });
    await placePointer(rig);
  }
  const { command, args, env } = rig.command(rig.node, [rig.path(join(rig.root, "dist/src/cli/main.js"))]);
  const home = rig.path(join(rig.dir, "home"));
  product = await startProduct({ command: [command, ...args], env: { ...env, DESKWATCH_HOME: home } });
});
afterAll(async () => {
  await product?.stop();
  await rig?.stop();
});

const nodeProcesses = () => runningOf(rig, "node");

it("plays the demo on an isolated desktop, and leaves nothing running", async () => {
  const before = await nodeProcesses();
  const { code, stdout, stderr } = await product.cli(["demo"]);
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/~ e\d+ checkbox "Agree" \+checked/);
  expect(stdout).toMatch(/3\. Watch.*text "Counted 2".*stand-in.*mimo ses_stand_in "ui"/s);
  await expect.poll(async () => (await nodeProcesses()).filter((each) => !before.includes(each))).toEqual([]);
}, 240_000);

it("passes its self-test", async () => {
  const { code, stdout } = await product.cli(["doctor", "--self-test", "--json"]);
  const checks = checksIn(stdout);
  const failures = JSON.stringify(Object.values(checks).filter(({ status }) => status === "fail"));
  expect(checks, failures).toMatchObject(having("ok", ["config", "daemon", "desktop", ...TRIALS, ...SELF_TEST]));
  expect(code).toBe(0);
  expect(await nodeProcesses(), "the daemon, which the list of processes must be able to show").not.toEqual([]);
}, 180_000);
