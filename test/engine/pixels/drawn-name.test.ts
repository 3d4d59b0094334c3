import { expect, it } from "vitest";
import { belies } from "../../../src/engine/pixels/drawn-name.js";

it.each([
  ["[] scan-3100.txt", "scan-3100.txt", false],
  ["scan-31OO.txt", "scan-3100.txt", false],
  ["scan-3106.txt", "scan-3100.txt", false],
  ["A very long name of...", "A very long name of a file.txt", false],
  ["", "scan-3100.txt", false],
  ["oTyeT", "отчёт", false],
  ["scan-3099.txt", "scan-3100.txt", true],
  ["holiday.png", "scan-3100.txt", true],
])("%s against %s: %s", (drawn, name, wanted) => {
  expect(belies(drawn, name, ["scan-3099.txt", "scan-3101.txt"])).toBe(wanted);
});
