import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Ledger } from "../../../src/engine/archive/ledger.js";
import { useWorkspaces } from "../../support/archive.js";

const newFolder = useWorkspaces();
const line = (n: number, text = "") => `${JSON.stringify({ n, text })}\n`;

function ledgerOf(content: string) {
  const file = join(newFolder(), "log.jsonl");
  writeFileSync(file, content);
  const ledger = new Ledger<{ n: number; text: string }>(file, {
    accepts: ({ n }) => typeof n === "number",
    key: ({ n }) => n,
    text: ({ text }) => text,
  });
  return {
    file,
    ledger,
    numbers: async (words?: string[]) => (await ledger.find({ limit: 99, words })).map(({ n }) => n),
  };
}

it("reads a line that another process is writing once it is whole, and a file that was edited anew", async () => {
  const { file, numbers } = ledgerOf(line(1) + line(2).slice(0, 9));
  expect(await numbers()).toEqual([1]);
  appendFileSync(file, line(2).slice(9));
  expect(await numbers()).toEqual([1, 2]);
  writeFileSync(file, line(3, "longer than before") + line(4));
  expect(await numbers()).toEqual([3, 4]);
});

it("searches on disk what its index has no room for", async () => {
  const filler = Array.from({ length: 34 }, (_, n) => line(n, "x".repeat(500_000))).join("");
  expect(await ledgerOf(filler + line(34, "Néedle") + line(35, "hay")).numbers(["needle"])).toEqual([34]);
});

it("refuses a line past its bound, and lines that end in CR alone", async () => {
  await expect(ledgerOf((line(1) + line(2)).replaceAll("\n", "\r")).numbers()).rejects.toThrow("CR alone");
  await expect(ledgerOf(line(1, "x".repeat(2 ** 20))).numbers()).rejects.toThrow("over 1 MiB");
});

it("writes no record that it could not read again", async () => {
  const { ledger, numbers } = ledgerOf(line(1));
  const longest = "x".repeat(2 ** 20 - line(2).length);
  await ledger.append({ n: 2, text: longest });
  await expect(ledger.append({ n: 3, text: `${longest}x` })).rejects.toThrow("over 1 MiB");
  await ledger.append({ n: 4, text: "" });
  expect(await numbers()).toEqual([1, 2, 4]);
});
