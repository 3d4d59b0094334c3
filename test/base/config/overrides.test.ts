import { resolve } from "node:path";
import { expect, it } from "vitest";
import { applyOverrides, readOverrides, refusedOverrides } from "../../../src/base/config/overrides.js";
import { settingsSchema } from "../../../src/base/config/settings.js";

const read = (variables, flags = {}) => readOverrides(variables, flags, resolve("/project"));

it("reads variables by their keys' types, ours before ScreenMind's, and flags before both", () => {
  const variables = {
    DESKWATCH_MAP_LIMIT: "5 ",
    SCREENMIND_MAP_LIMIT: "6",
    SCREENMIND_ALLOW_INPUT: "0",
    SCREENMIND_LOG_LEVEL: "WARNING",
    SCREENMIND_WATCHER: "false",
    DESKWATCH_SHOT_WIDTH: " ",
    DESKWATCH_IGNORE: "My Bank, Signal,",
    DESKWATCH_BLOCKED_CHORDS: '["ctrl+,"]',
    DESKWATCH_MIMO_DESCRIPTOR: "api.json",
    DESKWATCH_TOOLS: "mimo",
    DESKWATCH_HOME: "elsewhere",
  };
  expect(read(variables, { tools: "core" })).toEqual({
    map_limit: 5,
    allow_input: false,
    log_level: "warn",
    watcher: "off",
    ignore: ["My Bank", "Signal"],
    blocked_chords: ["ctrl+,"],
    mimo_descriptor: resolve("/project/api.json"),
    tools: "core",
  });
});

it.each([
  ["DESKWATCH_ALLOW_INPUT", "nope"],
  ["SCREENMIND_MAP_LIMIT", "0"],
  ["DESKWATCH_BLOCKED_CHORDS", "ctrl+nokey"],
])("names %s when it is %s", (name, value) => {
  expect(() => read({ [name]: value })).toThrow(`${name} is "${value}"`);
});

it("lets a connection tighten each guard", () => {
  const file = settingsSchema.parse({ abort_corner: false, ignore: ["a"], blocked_chords: ["win+l"] });
  const strict = { allow_input: false, allow_foreground: false, abort_corner: true };
  const overrides = { ...strict, ignore: ["b"], blocked_chords: ["alt+F4"] };
  expect(applyOverrides(file, overrides)).toMatchObject({
    ...strict,
    ignore: ["a", "b"],
    blocked_chords: ["win+l", "alt+F4"],
  });
  expect(refusedOverrides(file, overrides)).toEqual([]);
});

it("lets it loosen none, nor set what all clients share, and says so", () => {
  const file = settingsSchema.parse({ allow_input: false, allow_foreground: false });
  const loose = {
    allow_input: true,
    allow_foreground: true,
    abort_corner: false,
    max_nodes: 10,
    read_unmarked_fields: true,
    notifications: false,
  };
  const overrides = { ...loose, ignore: [], blocked_chords: [] };
  expect(applyOverrides(file, overrides)).toEqual(file);
  expect(refusedOverrides(file, overrides).map((line) => line.split(" ")[0])).toEqual(Object.keys(loose));
});
