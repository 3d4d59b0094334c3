/** A browser's file dialog that has no tree, on the desktop in memory. */
import { expect, it } from "vitest";
import { useMemoryStage } from "../../support/memory/stage.js";
import { Widget } from "../../support/memory/widget.js";
import { Window } from "../../support/memory/window.js";
import { ok, refused } from "../../support/results.js";

const stage = useMemoryStage();

it("doesn't confirm a dialog that never took the path that was pasted", async () => {
  const { desktop, fixture } = stage;
  const { root } = fixture.window;
  root.children = [new Widget("document", "Page", [0, 0, 620, 480]).with({ children: root.children })];
  await ok(stage.client, "map", { window: "Fixture" });
  const dialog = new Window(fixture, "Save File", { x: 20, y: 20, width: 600, height: 400 }, [], fixture.window);
  dialog.onKey = (key) => key === "s" && desktop.close(dialog);
  desktop.activate(dialog);
  const refusal = await refused(stage.client, "act", { action: "choose_file", value: "/home/ann/report.pdf" });
  expect(refusal).toMatchObject({ code: "unverified", message: expect.stringContaining("did not take the path") });
  expect(desktop.windows).toContain(dialog);
});
