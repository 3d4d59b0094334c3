/** The person's rule files, in a real folder, with the desktop in memory. */
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, it, onTestFinished } from "vitest";
import { settingsSchema } from "../../src/base/config/settings.js";
import { MAX_RULES } from "../../src/engine/rules/rules.js";
import { RuleFiles } from "../../src/server/rule-files.js";
import { parseRuleFile, readRuleFiles, ruleSchema } from "../../src/tools/automate/files.js";
import { useMemoryStage } from "../support/memory/stage.js";
import { refused } from "../support/results.js";

const stage = useMemoryStage();
const FAILS = { when: { window: "Fixture", text: "FAILED" } };
const folder = () => join(stage.home, "config", "rules");
const names = () => stage.core.rules.of("person").map(({ options }) => options.name);
const fired = () => stage.core.journal.all(["rule"]).filter(({ op }) => op === "fired").length;

function save(name: string, content: object | string) {
  mkdirSync(folder(), { recursive: true });
  writeFileSync(join(folder(), name), typeof content === "string" ? content : JSON.stringify(content));
}

/** Gives the way to end it, as a daemon's end does. */
async function follow() {
  const files = new RuleFiles(
    folder(),
    stage.core,
    () => settingsSchema.parse({}),
    () => {},
  );
  const end = () => [files.close(), stage.core.rules.close()];
  onTestFinished(() => void files.close());
  await files.read();
  await stage.clock.pass(100);
  return end;
}

async function say(text: string) {
  await stage.fixture.send(`status ${text}`);
  await stage.clock.pass(100);
}

it("follows a folder that is made later, through edits and a broken file", async () => {
  await follow();
  save("build.json", FAILS);
  save(".#draft.json", "{");
  await expect.poll(names).toEqual(["build"]);
  save("bad.json", '{\n  "when": {\n    "window": "a",\n    "matchs": "b"\n  }\n}');
  await expect.poll(() => stage.core.rules.problems).toEqual([expect.stringMatching(/bad\.json, line 4: .*"matches"/)]);
  expect(stage.desktop.notices).toMatchObject([{ title: "A rule is not in force" }]);
  await say("FAILED");
  expect([fired(), (await stage.client.call("status")).data.problems]).toEqual([1, stage.core.rules.problems]);
  expect(await refused(stage.client, "rule", { action: "remove", name: "build" })).toMatchObject({ code: "blocked" });

  save("bad.json", FAILS);
  rmSync(join(folder(), "build.json"));
  await expect.poll(() => [names(), stage.core.rules.problems]).toEqual([["bad"], []]);
});

it("fires across restarts for what came true meanwhile, and for nothing twice", async () => {
  save("build.json", FAILS);
  let end = await follow();
  await say("FAILED secret");
  end();
  end = await follow();
  expect(fired()).toBe(1);
  await say("Working");
  end();
  await say("FAILED");
  await follow();
  expect(fired()).toBe(2);
  const stored = readFileSync(join(stage.home, "rules", "build.json"), "utf8");
  expect([JSON.parse(stored), stored.includes("secret")]).toMatchObject([{ version: 1, memory: { fired: 2 } }, false]);
});

async function failBeforeAndAfterRestart() {
  const end = await follow();
  await say("FAILED");
  end();
  await follow();
  await say("Working");
  await say("FAILED");
}

it("keeps a rule that has fired once done, until its file changes", async () => {
  save("build.json", { ...FAILS, once: true });
  await failBeforeAndAfterRestart();
  expect([fired(), stage.core.rules.isNeeded]).toEqual([1, false]);
  save("build.json", { ...FAILS, once: true, at_once: true });
  await expect.poll(() => stage.clock.pass(10).then(fired)).toBe(2);
});

it("keeps a cool-down across a restart", async () => {
  save("build.json", { ...FAILS, cooldown_s: 600 });
  await failBeforeAndAfterRestart();
  expect([fired(), stage.core.rules.find("person", "build").memory.lost]).toEqual([1, { cooldown: 1 }]);
  await stage.clock.pass(600_000);
  await say("Working");
  await say("FAILED");
  expect(fired()).toBe(2);
});

// Windows lets only some users make links.
it.skipIf(process.platform === "win32")("follows a file that is a link to one elsewhere", async () => {
  const file = join(stage.home, "kept.json");
  writeFileSync(file, JSON.stringify(FAILS));
  mkdirSync(folder(), { recursive: true });
  symlinkSync(file, join(folder(), "build.json"));
  await follow();
  writeFileSync(file, JSON.stringify({ ...FAILS, once: true }));
  await expect.poll(() => stage.core.rules.find("person", "build").options.once).toBe(true);
  rmSync(file);
  await expect.poll(() => stage.core.rules.problems).toEqual([expect.stringContaining("leads to no file")]);
});

it("reads no more files than its limit, and says so", () => {
  for (let at = 0; at <= MAX_RULES; at++) save(`${at}.json`, FAILS);
  const { definitions, broken } = readRuleFiles(folder());
  expect([definitions.size, ...broken.values()]).toEqual([MAX_RULES, expect.stringContaining("limit")]);
});

it("reads a file with a BOM, CRLF, comments and a trailing comma", () => {
  const text = '\ufeff{\r\n  // mine\r\n  "when": {"window": "Fixture", "text": "FAILED"},\r\n}\r\n';
  expect(parseRuleFile(text, "a.json")).toEqual(FAILS);
});

it.each([
  ["", /a\.json is empty/],
  ["\ufeff\r\n", /a\.json is empty/],
  ['{"version": 2,\n"when": {"window": "a"}}', /line 1: version: .*version 1 only/],
  ['{"when": {"window": "a",\n"window": "b"}}', /line 2: "window" is set twice/],
  ['{"when": {"text": "a"}}', /needs window/],
  ['{"when": {"window": " ", "text": "a"}}', /window is empty/],
  ['{\n"when": {"window": "a", "matches": "("}}', /line 2: when: matches is no regular expression/],
  ['{"when": {"window": "a"},\n"then": {"run": "make all"}}', /line 2: then.run: expected array/],
  ['{"when": {"window": "a"}, "then": {\n"steps": [{"tool": "click"}]}}', /line 2: then.steps: Step 1/],
  ['{"when": {"window": "a"}, "then": {\n"run": ["C:\\Tools\\a.exe"]}}', /line 2: a backslash must be doubled/],
  ['{"name": "b", "when": {"window": "a"}}', /Rename the file/],
])("names the fault of %j", (text, message) => expect(() => parseRuleFile(text, "a.json")).toThrow(message));

it("ships a schema that takes the manual's rules (update it with `-u`)", async () => {
  await expect(`${JSON.stringify(ruleSchema(), null, 2)}\n`).toMatchFileSnapshot("../../config/rule.schema.json");
  const isValid = new Ajv2020({ strict: false }).compile(ruleSchema());
  const manual = readFileSync(new URL("../../docs/rules.md", import.meta.url), "utf8");
  const examples = [...manual.matchAll(/```jsonc\n\/\/ rules\/(\S+)\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(2);
  for (const [, file, text] of examples) {
    expect(parseRuleFile(text, file).when).toBeDefined();
    expect(isValid(JSON.parse(text)), file).toBe(true);
  }
});
