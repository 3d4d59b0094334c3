/** A browser's file dialog that has no tree, on the desktop in memory. */
import { expect, it } from "vitest";
import { useMemoryStage } from "../../support/memory/stage.js";
import { Widget } from "../../support/memory/widget.js";
import { Window } from "../../support/memory/window.js";
import { ok } from "../../support/results.js";

const stage = useMemoryStage();

it("tells that the dialog never took the path that was pasted", async () => {
  const { desktop, fixture } = stage;
  const { root } = fixture.window;
  root.children = [new Widget("document", "Page", [0, 0, 620, 480]).with({ children: root.children })];
  await ok(stage.client, "map", { window: "Fixture" });
  const dialog = new Window(fixture, "Save File", { x: 20, y: 20, width: 600, height: 400 }, [], fixture.window);
  dialog.onKey = (key) => key === "s" && desktop.close(dialog);
  desktop.activate(dialog);
  const { text } = await ok(stage.client, "act", { action: "choose_file", value: "/home/ann/report.pdf" });
  expect(text).toMatch(/^chose .*; the application did not ask for the clipboard/);
});
