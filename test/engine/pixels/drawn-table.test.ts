import { describe, expect, it } from "vitest";
import { DrawnTable, type Row } from "../../../src/engine/pixels/drawn-table.js";
import { nameRead } from "../../../src/engine/pixels/likeness.js";

it.each([
  ["scan-31OO.txt", "scan-3100.txt", "scan-3100.txt"],
  ["scan-3100.bxt", "scan-3100.txt", "scan-3100.txt"],
  ["A very long name of...", "A very long name of a file.txt", "A very long name of a file.txt"],
  ["A very…file.txt", "A very long name of a file.txt", "A very long name of a file.txt"],
  ["Uberweisung Marz", "Überweisung März", "Überweisung März"],
  ["scan-3099.bxt", "scan-3100.txt", "scan-3099.txt"],
  ["scan-8100.txt", "scan-3100.txt", undefined],
  ["holiday.png", "scan-3100.txt", undefined],
])("takes %s in the row %s for %s", (reading, own, wanted) => {
  expect(nameRead(reading, own, ["scan-3099.txt", "scan-3101.txt"])).toBe(wanted);
});

describe("a table that may keep old names", () => {
  /** The names that the rows get, where they tell these and show those. A row that shows nothing is out of view. */
  async function look(table: DrawnTable, told: string[], drawn: string[] | undefined) {
    const rows: Row[] = told.map((name, at) => [
      { id: `${at}`, role: "cell", name, states: [], actions: [], children: [] },
    ]);
    const readings = drawn && new Map(drawn.map((text, at) => [`${at}`, text]));
    table.accept(await table.judge(rows, async () => readings, { more: false, anyScript: false }), rows);
    const corrections = new Map(table.corrections(rows));
    return { names: told.map((name, at) => corrections.get(`${at}`) ?? name), lack: table.verdict.lack };
  }
  const FRUIT = ["apple", "banana", "cherry", "damson"];

  it("is believed in spite of a misreading", async () => {
    const told = ["scan-1", "scan-2", "scan-3", "scan-7"];
    expect(await look(new DrawnTable(), told, ["scan-7", "scan-2", "#%&x", "scan-7"])).toEqual({ names: told });
  });

  it("gets the exact names of the rows that it shows, and none for a row out of view", async () => {
    expect(await look(new DrawnTable(), FRUIT, ["darnson", "cherry", "bananna"])).toEqual({
      names: ["darnson", "cherry", "banana", ""],
      lack: expect.stringContaining("only those in view"),
    });
  });

  it("gets back the name that a renamed neighbour has overwritten", async () => {
    const table = new DrawnTable();
    await look(table, FRUIT, FRUIT);
    const drawn = ["banana", "berry", "cherry", "damson"];
    expect(await look(table, ["apple", "berry", "cherry", "damson"], drawn)).toEqual({ names: drawn });
  });

  it("is no longer believed out of view once a row there has got a new name", async () => {
    const table = new DrawnTable();
    await look(table, FRUIT, ["apple"]);
    expect((await look(table, ["apple", "banana", "cherry", "elder"], ["apple"])).names).toEqual(["apple", "", "", ""]);
  });

  it("says so where its pixels or its script can't be read", async () => {
    expect((await look(new DrawnTable(), FRUIT, undefined)).lack).toContain("can't be read now");
    expect(await look(new DrawnTable(), ["отчёт", "счёт"], ["oTyeT", "cyeT"])).toEqual({
      names: ["отчёт", "счёт"],
      lack: expect.stringContaining("ocr_lang"),
    });
  });
});
