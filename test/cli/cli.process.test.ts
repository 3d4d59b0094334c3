import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { VERSION } from "../../src/base/package.js";
import { type Product, startProduct } from "../support/product.js";

let product: Product;
beforeAll(async () => {
  product = await startProduct();
});
afterAll(() => product.stop());

const json = async (args: string[], options = {}) => JSON.parse((await product.cli(args, options)).stdout);

it("prints its version and its help", async () => {
  expect(await product.cli(["--version"])).toEqual({ code: 0, stdout: `${VERSION}\n`, stderr: "" });
  expect(await product.cli(["serve", "--help"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("--read-only"),
  });
});

it.each([
  [[], "Usage"],
  [["stauts"], "Did you mean status?"],
  [["serve", "--readonly"], "--read-only"],
  [["watch", "--kinds", "focus,nope"], "Choose from"],
  [["watch", "--since", "5"], "its unit"],
  [["watch", "--net", "--seconds", "1"], "--since"],
  [["watch", "--timeout-s", "1"], "need --net"],
  [["map", "--limit", "many"], "whole number"],
  [["shot", "--out", "a.gif"], ".png"],
  [["clik"], "Did you mean click?"],
  [["launch", "mousepad", "--version"], "go after --"],
  [["act", "frob"], "set_value"],
  [["click", "OK", "--with-shot", "a.png"], ".jpg"],
  [["steps", "click", "OK", "then"], "--text=then"],
  [["steps", "click", "OK", "then", "press"], "Step 2"],
  [["steps", "click", "OK", "--json"], "before the first step"],
  [["call", "map", "{limit: 1}"], "not a JSON object"],
])("exits 2 for %j", async (args, cause) => {
  expect(await product.cli(args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

it("starts no daemon for status or stop", async () => {
  expect(await product.cli(["stop"])).toMatchObject({ code: 0, stdout: expect.stringContaining("not running") });
  expect(await product.cli(["status"])).toMatchObject({ code: 1, stdout: expect.stringContaining("not running") });
});

it("pauses with no daemon running, and across a restart; no tool resumes", async () => {
  expect((await product.cli(["pause"])).code).toBe(0);
  expect((await product.cli(["status"])).code).toBe(1);
  expect((await json(["call", "status", "--json"])).activity.state).toBe("paused");
  expect(await json(["call", "resume", "--json"])).toMatchObject({ ok: false, code: "invalid" });
  await product.cli(["resume"]);
  expect((await json(["status", "--json"])).activity.state).toBe("idle");
  await product.cli(["pause"]);
  await product.cli(["stop"]);
  expect((await json(["call", "status", "--json"])).activity.state).toBe("paused");
  await product.cli(["resume"]);
});

it("calls a tool with arguments from stdin, and exits 1 when it fails", async () => {
  expect(await json(["call", "watch", "-", "--json"], { input: '\ufeff{"kinds": "mimo"}\r\n' })).toMatchObject({
    events: [],
  });
  const failed = await product.cli(["call", "map", '{"limt": 1}']);
  expect(failed).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining('Did you mean "limit"?') });
});

it("watches live, as JSON, as plain text and in colour, until the daemon is stopped", async () => {
  const watch = (flags: string[], FORCE_COLOR?: string) =>
    product.start(["watch", "--kinds", "activity", ...flags], { env: { FORCE_COLOR, NO_COLOR: undefined } });
  const watchers = [watch(["--json"]), watch([]), watch([], "1")];
  await expect.poll(async () => (await json(["status", "--json"])).daemon?.clients).toBe(4);
  await product.cli(["pause"]);
  await expect.poll(() => watchers.every(({ output }) => output.stdout.includes("paused"))).toBe(true);
  await product.cli(["resume"]);
  await product.cli(["stop"]);
  const [lines, plain, coloured] = await Promise.all(watchers.map(({ ended }) => ended));
  expect([lines.code, plain.code]).toEqual([0, 0]);
  expect(JSON.parse(lines.stdout.split("\n")[0])).toMatchObject({ kind: "activity", state: "paused" });
  expect(plain.stdout).toMatch(/^\d\d:\d\d:\d\d [ -~]*paused/);
  expect(coloured.stdout).toContain("\u001b[36m");
});

it("goes back by a duration, event by event or summed up", async () => {
  for (const command of ["pause", "resume"])
    await json(["call", "status", "--json"]).then(() => product.cli([command]));
  const past = async (...flags: string[]) =>
    (await product.cli(["watch", "--since", "5m", "--kinds", "activity", ...flags])).stdout;
  expect(await past("--seconds", "0.001")).toMatch(/^\d\d:\d\d:\d\d activity paused.*\n.* idle/);
  expect(await past("--net")).toMatch(/activity paused.*\n.* idle.*\nnow \S+\ncursor \S+\n$/);
});

it("ends a watch after its seconds", async () => {
  expect(await product.cli(["watch", "--kinds", "mimo", "--seconds", "0.2", "--json"])).toMatchObject({
    code: 0,
    stdout: "",
  });
});

it("writes a config once, and prints the settings in force", async () => {
  const file = join(product.home, "config.json");
  expect(await json(["config", "--init"])).toMatchObject({ map_limit: 200 });
  expect(readFileSync(file, "utf8")).toContain('// "map_limit": 200,');
  writeFileSync(file, '{"allow_input": false}');
  const env = { SCREENMIND_MAP_LIMIT: "9", DESKWATCH_ALLOW_INPUT: "true" };
  const { stdout, stderr } = await product.cli(["config", "--init"], { env });
  expect(JSON.parse(stdout)).toMatchObject({ map_limit: 9, allow_input: false });
  expect(stderr).toMatch(/exists already.*can't loosen/s);
});
