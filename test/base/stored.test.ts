/** What version 1 wrote must open for ever. Never write test/fixtures/stored-v1 anew: add a folder beside it. */
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { readConfig } from "../../src/base/config/file.js";
import { ActionLog } from "../../src/base/state/action-log.js";
import { Serials } from "../../src/base/state/refs.js";
import { journalTimeline } from "../../src/cli/report/journal.js";

const home = mkdtempSync(join(tmpdir(), "deskwatch stored "));
cpSync(new URL("../fixtures/stored-v1", import.meta.url), home, { recursive: true });
afterAll(() => rmSync(home, { recursive: true }));
const state = join(home, "state");
const log = { error: vi.fn(), warn: vi.fn(), info() {}, debug() {} };

it("takes every setting of the config", () => {
  const file = join(home, "config.json");
  expect(readConfig(file)).toMatchObject(JSON.parse(readFileSync(file, "utf8")));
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
