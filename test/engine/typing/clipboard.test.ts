/** `type` while the clipboard holds what a paste would lose, on the desktop in memory. */
import { beforeEach, expect, it } from "vitest";
import { useMemoryStage } from "../../support/memory/stage.js";
import { ok, refused } from "../../support/results.js";

const stage = useMemoryStage();
const NOTES = { window: "Fixture", target: 'textbox "Notes"', route: "foreground", clear: true };
const outcome = async () => [(await stage.fixture.state()).notes, stage.desktop.clipboard.paste()];
beforeEach(() => stage.desktop.clipboard.copy("hunter2", { secret: true }));

it.each([
  ["has lines", "one\ntwo"],
  ["is long", "word ".repeat(300)],
])("types a text that %s by keys, and leaves the clipboard alone", async (_, text) => {
  await ok(stage.client, "type", { ...NOTES, text });
  expect(await outcome()).toEqual([text, "hunter2"]);
});

it("refuses a text that is too long for keys, and changes neither the field nor the clipboard", async () => {
  await ok(stage.client, "type", { ...NOTES, text: "old" });
  const refusal = await refused(stage.client, "type", { ...NOTES, text: "word ".repeat(3000) });
  expect(refusal).toMatchObject({ code: "blocked", delivered: "no", message: expect.stringContaining("a secret") });
  expect(await outcome()).toEqual(["old", "hunter2"]);
});

it("pastes that text over content that can be put back", async () => {
  stage.desktop.clipboard.copy("plain");
  const text = "word ".repeat(3000);
  await ok(stage.client, "type", { ...NOTES, text });
  expect(await outcome()).toEqual([text, "plain"]);
});

it("gives the content up for a caller that asks for a paste, and says so", async () => {
  const { text } = await ok(stage.client, "type", { ...NOTES, text: "new", method: "clipboard" });
  expect(text).toContain("the clipboard's earlier content was lost");
  expect(await outcome()).toEqual(["new", ""]);
});
