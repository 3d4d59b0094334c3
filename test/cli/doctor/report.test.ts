import { homedir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, it } from "vitest";
import { check, checkLines } from "../../../src/cli/doctor/report.js";

it("prints each line of a cure under the detail, without the home folder", async () => {
  const cure = `No pointer: see ${join(homedir(), "a")}\nNo   capture`;
  const found = await check("desktop", () => ({ status: "warn", detail: "one\nline", cure }));
  expect(stripVTControlCharacters(checkLines(found)).split("\n")).toEqual([
    "warn desktop        one line",
    `                    To mend it: No pointer: see ${join("~", "a")}`,
    "                    No capture",
  ]);
});
