import { readFileSync } from "node:fs";
import { expect, it } from "vitest";

it("gives no command for Windows that PowerShell would take for a script, which its default policy refuses", () => {
  const readme = readFileSync(new URL("../../README.md", import.meta.url), "utf8");
  const commands = [...readme.matchAll(/^```bat\r?\n(.*?)^```/gms)].flatMap(([, block]) => block.trim().split("\n"));
  expect(commands).not.toEqual([]);
  expect(commands.filter((command) => !/^(np[mx]\.cmd|deskwatch\.cmd|node) /.test(command))).toEqual([]);
});
