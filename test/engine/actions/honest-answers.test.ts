/** Answers that must not pass for more than they are, on the desktop in memory. */
import { expect, it } from "vitest";
import { cureOfNoWindow } from "../../../src/engine/actions/launch.js";
import { useMemoryStage } from "../../support/memory/stage.js";
import { Widget } from "../../support/memory/widget.js";
import { ok, refused } from "../../support/results.js";

const stage = useMemoryStage();

it("says that the picture of a minimized window is old, and reads no text from it", async () => {
  const window = "Fixture";
  const answer = async () => JSON.parse((await ok(stage.client, "shot", { window })).text);
  expect(await answer()).not.toHaveProperty("old");
  await ok(stage.client, "windows", { action: "minimize", window });
  expect((await answer()).old).toContain("minimized");
  expect(await refused(stage.client, "ocr", { window })).toMatchObject({ code: "covered" });
  const autoit = await stage.connect({ tools: "autoit" });
  expect((await autoit.call("takeScreenshot", { target: "window", windowTitle: window })).text).toContain("minimized");
});

it("tells that a click on a cell has selected another row than the cell's", async () => {
  const rows = ["Ann", "Bob", "Cy"].map((name, at) => {
    const place = [0, 30 * at, 200, 30];
    // As in a table whose rows are not where its toolkit says, Bob's place is Cy's.
    const onClick = () => {
      for (const [index, row] of rows.entries()) row.selected = index === (at === 1 ? 2 : at);
    };
    const children = [new Widget("cell", name, place).with({ onClick })];
    return new Widget("row", "", place).with({ actions: ["select"], children });
  });
  stage.fixture.window.root.children = [new Widget("table", "People", [0, 0, 200, 90]).with({ children: rows })];
  await ok(stage.client, "click", { window: "Fixture", target: 'cell "Ann"' });
  expect(await refused(stage.client, "click", { target: 'cell "Bob"' })).toMatchObject({ code: "unverified" });
  expect(rows.map(({ selected }) => selected)).toEqual([false, false, true]);
});

it("doesn't say that an isolated desktop has ended a program which ended by itself", () => {
  const desktop = { name: "d1", watcher: stage.core.desktops.main.watcher };
  desktop.watcher.vanish();
  expect(cureOfNoWindow(desktop, {})).toContain("ended with its isolated desktop");
  expect(cureOfNoWindow(desktop, { ended: { code: 0, at: 0 } })).toContain("handed over to a running copy");
});
