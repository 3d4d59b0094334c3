import { homedir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, it } from "vitest";
import { check, checkLines, withoutPrivateText } from "../../../src/cli/doctor/report.js";

it("prints each line of a cure under the detail, without the home folder", async () => {
  const cure = `No pointer: see ${join(homedir(), "a")}\nNo   capture`;
  const found = await check("desktop", () => ({ status: "warn", detail: "one\nline", cure }));
  expect(stripVTControlCharacters(checkLines(found)).split("\n")).toEqual([
    "warn desktop        one line",
    `                    To mend it: No pointer: see ${join("~", "a")}`,
    "                    No capture",
  ]);
});

it.each([
  [
    String.raw`e4 button "Pay \"Ann\"" is covered by window 7 "Salaries.xlsx".`,
    'e4 button "…" is covered by window 7 "…".',
  ],
  [String.raw`0.3.0, logging to C:\Users\王 小明\deskwatch.log`, "0.3.0, logging to …"],
  [String.raw`takes the token of \\server\home\ann`, "takes the token of …"],
  ["~/.config/Ann Lee/config.json is valid", "…"],
  ["ENOENT: open '/srv/ann/a'", "ENOENT: open '…"],
  ["win32, 1 monitor: 1920x1080 at 0,0 (150 %)", "win32, 1 monitor: 1920x1080 at 0,0 (150 %)"],
])("keeps titles and paths out of the report: %s", (detail, kept) => expect(withoutPrivateText(detail)).toBe(kept));
