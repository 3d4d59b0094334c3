/** What version 1 wrote must open for ever. Never write test/fixtures/stored-v1 anew: add a folder beside it. */
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "jsonc-parser";
import { afterAll, expect, it, vi } from "vitest";
import { readConfig } from "../../src/base/config/file.js";
import { PASSWORD_MANAGERS } from "../../src/base/config/settings.js";
import { ActionLog } from "../../src/base/state/action-log.js";
import { isMarkedPaused } from "../../src/base/state/pause-mark.js";
import { Serials } from "../../src/base/state/refs.js";
import { journalTimeline } from "../../src/cli/report/journal.js";

const home = mkdtempSync(join(tmpdir(), "deskwatch stored "));
cpSync(new URL("../fixtures/stored-v1", import.meta.url), home, { recursive: true });
afterAll(() => rmSync(home, { recursive: true }));
const state = join(home, "state");
const log = { error: vi.fn(), warn: vi.fn(), info() {}, debug() {} };

it("takes every setting of the config", () => {
  const file = join(home, "config.json");
  const stored = JSON.parse(readFileSync(file, "utf8"));
  const ignore = [...new Set([...PASSWORD_MANAGERS, ...stored.ignore])];
  expect(readConfig(file)).toMatchObject({ ...stored, ignore });
});

it("goes on after the refs that were reserved", () => {
  expect(new Serials(state, log).next()).toBe(301);
  expect(log.warn).not.toHaveBeenCalled();
});

it("adds to the action log, and reports all of it", async () => {
  const actions = new ActionLog(state, log);
  const steps = [{ verb: "send_turn", app: "MiMo" }];
  actions.write({ tool: "mimo_send_message", ok: true, delivered: "yes", elapsed_ms: 0, steps });
  await actions.close();
  const entries = async () => (await journalTimeline(state, undefined)).entries;
  await expect.poll(entries, { timeout: 20_000 }).toHaveLength(4);
  expect(await entries()).toEqual(
    expect.arrayContaining(
      [
        { title: "Clicked button e11", details: expect.arrayContaining(["gtk3", "1284 ms"]) },
        {
          title: "Ran 2 steps",
          parts: [{ kind: "action", lines: ["1. Typed into textbox e2", "2. Checked checkbox e6"] }],
        },
        { title: "Tried click", failure: "disabled" },
        { title: "Sent a turn to MiMo" },
      ].map((entry) => expect.objectContaining(entry)),
    ),
  );
});

it("takes the commented config of 0.2.1, also with each of its settings switched on", () => {
  const written = readFileSync(new URL("../fixtures/stored-0.2.1/config.json", import.meta.url), "utf8");
  const file = join(home, "commented.json");
  writeFileSync(file, written);
  expect(readConfig(file)).toMatchObject({ version: 1, map_limit: 200 });
  // An empty path means none.
  const switchedOn = written.replace(/\/\/ (?="\w+":)/g, "").replaceAll('""', () => JSON.stringify(home));
  writeFileSync(file, switchedOn);
  const { $schema: _, ...settings } = parse(switchedOn);
  expect(settings).toHaveProperty("tools", "core,mimo");
  expect(readConfig(file)).toMatchObject(settings);
});

it("stays paused where 0.2.1 was", () => {
  expect(isMarkedPaused(fileURLToPath(new URL("../fixtures/stored-0.2.1/state", import.meta.url)))).toBe(true);
});
