import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { expect, it, onTestFinished } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { argumentsOf, dashed, withToolFlags } from "../../src/cli/tool-flags.js";
import { coreToolset } from "../../src/tools/core/index.js";
import { parseArguments } from "../../src/tools/kit/arguments.js";
import type { Tool } from "../../src/tools/kit/tool.js";

function read(name: string, ...words: string[]) {
  const tool = coreToolset.tools.find((each) => each.name === name) as Tool;
  const command = withToolFlags(new Command().exitOverride(), tool).parse(words, { from: "user" });
  return parseArguments(tool, argumentsOf(command, tool));
}

it("has a command for each core tool, and a flag for each argument", async () => {
  const { commands } = await createProgram();
  const missing = coreToolset.tools.flatMap(({ name, input, unlisted = [] }) => {
    const flags = commands.find((command) => command.name() === dashed(name))?.options.map(({ long }) => long);
    const wanted = Object.keys(input.shape).filter((argument) => !unlisted.includes(argument));
    return flags
      ? wanted.filter((each) => !flags.includes(`--${dashed(each)}`)).map((each) => `${name} ${each}`)
      : name;
  });
  // The ending of --out is the one, and the command's words are the other.
  expect(missing).toEqual(["shot format", "steps steps"]);
});

it.each([
  [["act", "select", "Town", "Oslo"], { action: "select", target: "Town", value: "Oslo" }],
  [["type", "007", "--clear", "--timeout-s", "0.5"], { text: "007", clear: true, timeout_s: 0.5 }],
  [["type", "--text", "- item"], { text: "- item" }],
  [["type", "", "--clear"], { text: "" }],
  [["ocr", "--region", "-10,0,30,40"], { region: [-10, 0, 30, 40] }],
  [["ocr", "--region", "1 2 3 4"], { region: [1, 2, 3, 4] }],
  [["click", "e7", "--modifiers", "ctrl", "--modifiers", "shift"], { modifiers: ["ctrl", "shift"] }],
  [["drag", "a", "b", "--via", "1,2"], { target: "a", to_target: "b", via: [[1, 2]] }],
  [["launch", "app", "--isolated", "--", "--width", "[a,b]"], { isolated: true, args: ["--width", "[a,b]"] }],
])("reads %j", ([name, ...words], args) => {
  expect(read(name, ...words)).toMatchObject(args);
});

it("refuses an argument that is given twice", () => {
  expect(() => read("click", "OK", "--target", "Cancel")).toThrow("target is given twice");
});

it("takes a text from a file as Notepad saves it, and names a file that it can't read", () => {
  const folder = mkdtempSync(join(tmpdir(), "deskwatch text "));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "note.txt");
  expect(() => read("type", "--text-file", file)).toThrow("There is no file");
  writeFileSync(file, '\ufeff"Åse" owes $5\r\n100%\r\n');
  expect(read("type", "--text-file", file).text).toBe('"Åse" owes $5\n100%');
  writeFileSync(file, "\ufeffÅse", "utf16le");
  expect(() => read("type", "--text-file", file)).toThrow("Save it as UTF-8");
});
