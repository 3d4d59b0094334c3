/** A folder of many files in Thunar, which keeps the old names of its rows when it sorts them. */
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ok, refused, waitFor } from "../support/results.js";
import { useLinuxStage } from "../support/stage.js";

const stage = useLinuxStage();
const window = "Thunar";
const call = (tool: string, args: object) => ok(stage.client, tool, { window, ...args });

it("goes to a folder and to a far row, and reads the rows that it shows after a sort", async () => {
  const { dir } = stage.desktop;
  const folder = join(dir, "scans");
  mkdirSync(folder);
  for (let at = 1; at <= 900; at++) writeFileSync(join(folder, `${at < 450 ? "letter" : "scan"}-${at}.txt`), "");
  stage.desktop.spawn("thunar", [dir], { env: { HOME: dir } });
  await waitFor(stage.client, { window, target: "menubar" });
  await call("act", { action: "navigate", value: folder });
  await call("act", { action: "menu", value: "View > List View" });
  await waitFor(stage.client, { window, target: "status 900 files" });

  expect((await call("scroll", { target: "table #2", until: "scan-800.txt" })).data.found).toBe(true);
  await call("click", { target: "scan-800.txt" });
  await waitFor(stage.client, { window, target: "status scan-800.txt" });

  await call("click", { target: 'columnheader "Name"' });
  await call("press", { keys: "Home" });
  await waitFor(stage.client, { window, target: 'cell "scan-899.txt"' });
  const { data } = await call("read", { target: "table #2", max_rows: 2 });
  expect([data.rows.map(([name]: string[]) => name), data.ocr]).toEqual([["scan-900.txt", "scan-899.txt"], true]);
  const old = await call("wait_for", { target: 'cell "letter-2.txt"', timeout_s: 0 });
  expect(old.data).toMatchObject({ matched: false, incomplete: true });
  await call("click", { target: "scan-898.txt" });
  await waitFor(stage.client, { window, target: "status scan-898.txt" });
});

it("gives the rows of a folder as they are after a file has been renamed, and refuses the ref of a row that has moved", async () => {
  const folder = join(stage.desktop.dir, "fruit");
  mkdirSync(folder);
  for (const name of ["apple", "banana", "cherry"]) writeFileSync(join(folder, `${name}.txt`), name);
  await call("act", { action: "navigate", value: folder });
  await waitFor(stage.client, { window, target: 'cell "cherry.txt"' });
  const [{ ref }] = (await call("map", { query: "apple.txt" })).data.elements;
  renameSync(join(folder, "apple.txt"), join(folder, "damson.txt"));
  await waitFor(stage.client, { window, target: 'cell "damson.txt"' });
  await waitFor(stage.client, { window, target: 'cell "apple.txt"', state: "absent" });
  // The list is still sorted from Z to A.
  const rows = async () => (await call("read", { target: "table #2" })).data.rows.map((row: string[]) => row[0]);
  await expect.poll(rows).toEqual(["damson.txt", "cherry.txt", "banana.txt"]);
  expect(await refused(stage.client, "click", { target: ref })).toMatchObject({ code: "stale" });
});
