/** A folder of many files in Thunar, which keeps the old names of its rows when it sorts them. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ok, refused, waitFor } from "../support/results.js";
import { useLinuxStage } from "../support/stage.js";

const stage = useLinuxStage();
const window = "Thunar";
const call = (tool: string, args: object) => ok(stage.client, tool, { window, ...args });

it("goes to a folder and to a far row, and refuses a row that shows another name than it has", async () => {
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
  await call("scroll", { target: "table #2", until: "letter-3.txt", direction: "up" });
  const refusal = await refused(stage.client, "click", { window, target: "letter-3.txt" });
  expect(refusal).toMatchObject({ code: "stale", delivered: "no", message: expect.stringMatching(/shows ".*scan-89/) });
});
