import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { createLogger } from "../../src/base/log.js";

let dir: string;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), "deskwatch-log-"));
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
});
afterEach(() => {
  vi.restoreAllMocks();
  rmSync(dir, { recursive: true, maxRetries: 10 });
});

it("writes one line for each entry of its level, to the file and to stderr", async () => {
  const log = createLogger(join(dir, "a.log"), "info");
  log.debug("unheard");
  log.warn("two\nlines \u001b[2J", { title: "a\nb", error: new Error("oops") });
  log.setLevel("debug");
  log.debug("heard");
  await log.close();
  log.error("too late");
  expect(readFileSync(join(dir, "a.log"), "utf8").trim().split(/\r?\n/)).toEqual([
    expect.stringMatching(/Z warn two lines {2}\[2J {"title":"a\\nb","error":{"stack":"Error: oops/),
    expect.stringMatching(/Z debug heard$/),
  ]);
  expect(process.stderr.write).toHaveBeenCalledTimes(2);
});

it("counts the lines of a flood that it drops", async () => {
  const log = createLogger(join(dir, "a.log"), "info");
  for (let n = 0; n < 5000; n++) log.info("flood");
  await log.close();
  const text = readFileSync(join(dir, "a.log"), "utf8");
  expect(text.match(/flood/g)).toHaveLength(1000);
  expect(text).toContain('{"dropped":4000}');
});

it("keeps three files of bounded size, across restarts", async () => {
  for (let run = 0; run < 4; run++) {
    const log = createLogger(join(dir, "a.log"), "info");
    for (let n = 0; n < 700; n++) log.info("x".repeat(5000));
    await log.close();
  }
  expect(readdirSync(dir).sort()).toEqual(["a.log", "a1.log", "a2.log"]);
  for (const name of readdirSync(dir)) expect(statSync(join(dir, name)).size).toBeLessThan(3 * 2 ** 20);
});
