import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { ActionLog } from "../../../src/base/state/action-log.js";
import { HeldNote } from "../../../src/base/state/held-note.js";
import { isMarkedPaused, markPaused } from "../../../src/base/state/pause-mark.js";
import { Serials } from "../../../src/base/state/refs.js";
import { Recent } from "../../../streams/recent.js";

let dir: string;
const log = { warn: vi.fn() };
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), "deskwatch state "));
  log.warn.mockClear();
});
afterEach(() => rmSync(dir, { recursive: true }));

it("gives no serial twice, wherever a daemon dies", () => {
  const given = [0, 1, 99, 100, 101, 2500].flatMap((count) => {
    const serials = new Serials(dir, log);
    return Array.from({ length: count }, () => serials.next());
  });
  expect(new Set(given).size).toBe(given.length);
  const later = new Serials(dir, log);
  expect([0, 1, given.at(-1), 1e9].map((serial) => later.issued(serial))).toEqual([false, true, true, false]);
  expect(log.warn).not.toHaveBeenCalled();
});

it.each(["", '{"version":1,"res', '{"version":2}'])("goes on past all old serials when the file holds %j", (text) => {
  writeFileSync(join(dir, "refs.json"), text);
  expect(new Serials(dir, log).next()).toBeGreaterThan(1e12);
  expect(log.warn).toHaveBeenCalledOnce();
});

it("still gives serials where it can't write, and says so", () => {
  writeFileSync(join(dir, "file"), "");
  expect(new Serials(join(dir, "file"), log).next()).toBe(1);
  expect(log.warn).toHaveBeenCalledOnce();
});

it("stores a pause", () => {
  const marks = [false, true, true, false].map((paused) => {
    markPaused(dir, paused);
    return isMarkedPaused(dir);
  });
  expect(marks).toEqual([false, true, true, false]);
});

it("writes each action as a versioned line before it closes", async () => {
  const actions = new ActionLog(dir, log);
  for (const tool of ["click", "type"]) actions.write({ tool, ok: true, delivered: "yes", elapsed_ms: 1, steps: [] });
  await actions.close();
  const lines = readFileSync(join(dir, "actions.jsonl"), "utf8").trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([{ version: 1, tool: "click" }, { tool: "type" }]);
});

it("keeps the entries set last", () => {
  expect([...new Recent(2).set("a", 1).set("b", 2).set("a", 3).set("c", 4).keys()]).toEqual(["a", "c"]);
});

it("hands the keys that are down to the next daemon, and keeps no trace of those that came up", () => {
  const note = new HeldNote(dir, log);
  for (const names of [["key Shift", "key é", "button left"], ["key Shift"], []]) {
    note.write(names);
    expect(new HeldNote(dir, log).inherited).toEqual(names);
  }
  expect(readFileSync(join(dir, "held.json"), "utf8").trim()).toBe('{"version":1,"held":[]}');
  note.close();
  expect(readdirSync(dir)).toEqual([]);
  expect(log.warn).not.toHaveBeenCalled();
});

it.each(["", "{", '{"version":1,"held":[1]}', '{"version":2,"held":["key a"]}'])("takes no keys from %j", (text) => {
  writeFileSync(join(dir, "held.json"), text);
  expect(new HeldNote(dir, log).inherited).toEqual([]);
});
