import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { Config, parseConfig, readConfig } from "../../../src/base/config/file.js";
import { PASSWORD_MANAGERS, settingsSchema } from "../../../src/base/config/settings.js";
import { configSchema, configTemplate } from "../../../src/base/config/template.js";

const dir = mkdtempSync(join(tmpdir(), "deskwatch ตั้งค่า-"));
const file = join(dir, "config.json");
const defaults = { ...settingsSchema.parse({}), ignore: PASSWORD_MANAGERS };
afterAll(() => rmSync(dir, { recursive: true }));

function read(content: string | Buffer) {
  writeFileSync(file, content);
  return readConfig(file);
}

it.each(["", " \n", "\ufeff", "// nothing yet", "{}", configTemplate()])("takes file %# for the defaults", (text) => {
  expect(read(text)).toEqual(defaults);
});

it("takes a missing file for the defaults", () => {
  expect(readConfig(join(dir, "none", "config.json"))).toEqual(defaults);
});

it("reads a BOM, CRLF, comments and trailing commas", () => {
  const text = '\ufeff// mine\r\n{\r\n  "map_limit": 7, /* few */\r\n  "ignore": ["Bänk",],\r\n}\r\n';
  expect(read(text)).toEqual({ ...defaults, map_limit: 7, ignore: [...PASSWORD_MANAGERS, "Bänk"] });
});

it.each([
  ['{"ignore": ["Signal"]}', true],
  ['{"ignore": [], "apps": {"*": "use"}}', true],
  ['{"apps": {"bitwarden": "see"}}', false],
  ['{"ignore": ["Bitwarden"], "apps": {"Bitwarden": "use"}}', true],
])("with %s keeps a password manager ignored: %s", (text, isIgnored) => {
  expect(read(text).ignore.includes("Bitwarden")).toBe(isIgnored);
});

it("reads the template with every setting switched on", () => {
  expect(read(configTemplate().replaceAll('// "', '"'))).toEqual(defaults);
});

it("takes a path from the file's folder, or from home", () => {
  expect(read('{"mimo_descriptor": "a/b.json"}').mimo_descriptor).toBe(join(dir, "a", "b.json"));
  expect(read('{"mimo_descriptor": "~/b.json"}').mimo_descriptor).toBe(join(homedir(), "b.json"));
});

it.each([
  ['{\r\n"map_limit": 5\r\n"overlay": true}', "line 3: a comma is missing"],
  ['{\n"allow_input": False}', "line 2: this is not JSON"],
  ['{\n"mimo_descriptor": "C:\\Users\\me"}', "line 2: a backslash must be doubled"],
  ['{\n"overlay": true', "line 2: close brace expected"],
  ['{\n\n"allow_inputs": false}', 'line 3: there is no setting "allow_inputs" (the nearest is "allow_input")'],
  ['{\n"allow_input": "false"}', "line 2: allow_input: expected boolean"],
  ['{"allow_input": false,\n"allow_input": true}', 'line 2: "allow_input" is set twice'],
  ['{"blocked_chords": ["ctrl+q",\n"ctrl+nokey"]}', "line 2: blocked_chords:"],
  ['{"later": 1,\n"version": 2}', "line 2: version: this deskwatch reads version 1 only"],
  ['{"version": "1"}', "line 1: version: expected the number 1, without quotes"],
  ["[]", "line 1: the settings must stand between { and }"],
])("names the line and the cause in %j", (text, cause) => {
  expect(() => parseConfig(text, "config.json")).toThrow(`config.json, ${cause}`);
});

it("refuses another encoding, a huge file and a folder", () => {
  expect(() => read(Buffer.from("\ufeff{}", "utf16le"))).toThrow("Save it as UTF-8");
  expect(() => read(" ".repeat(300_000))).toThrow("at most");
  expect(() => readConfig(dir)).toThrow("not a file");
});

it("keeps the last good settings through a broken edit, but does not begin with one", () => {
  writeFileSync(file, '{"allow_input": false}');
  const config = new Config(file);
  writeFileSync(file, '{"allow_input": true');
  config.reload();
  expect(config).toMatchObject({ settings: { allow_input: false }, problem: expect.stringContaining("line 1") });
  expect(() => new Config(file)).toThrow("line 1");
  writeFileSync(file, "{}");
  config.reload();
  expect(config).toMatchObject({ settings: defaults, problem: undefined });
});

it("ships the current schema (update it with `npx vitest run --project unit test/base/config -u`)", async () => {
  await expect(`${JSON.stringify(configSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../../config/config.schema.json",
  );
});
