import { expect, it } from "vitest";
import { vistaToolset } from "../../../../src/tools/compat/vista/index.js";
import { chordOf, chordsOfText } from "../../../../src/tools/compat/vista/keys.js";
import { chooseToolsets } from "../../../../src/tools/toolsets.js";
import { describeDialect, readDialect } from "../../../support/dialect.js";

describeDialect(readDialect("vista"), vistaToolset.tools, {
  ignoresUnknown: true,
  added: { sessions: ["verify", "session_id"] },
});

it("has all but three tools in memory, which goes with core where vista can't", async () => {
  const { tools } = await chooseToolsets("memory");
  expect(vistaToolset.tools.map(({ name }) => name).filter((name) => !tools.has(name))).toEqual([
    "observe",
    "play",
    "windows",
  ]);
  await expect(chooseToolsets("core,memory")).resolves.toBeDefined();
  await expect(chooseToolsets("core,vista")).rejects.toThrow('both define "windows"');
});

it("reads PyAutoGUI's names of keys", () => {
  const names = "ctrlleft shiftright altleft winright esc pgdn del prntscrn apps num7 add f24 return".split(" ");
  expect(names.map((name) => chordOf([name]).key).join(" ")).toBe(
    "Control Shift Alt Meta Escape PageDown Delete PrintScreen ContextMenu 7 + F24 Enter",
  );
  expect(chordOf(["ctrl", "k", "+"])).toEqual({ modifiers: ["Control", "k"], key: "+" });
  expect(chordsOfText("A \n")).toEqual([
    { modifiers: ["Shift"], key: "a" },
    { modifiers: [], key: "Space" },
    { modifiers: [], key: "Enter" },
  ]);
  for (const name of ["volumeup", "ctrl+c", "a b", ""]) expect(() => chordOf([name])).toThrow("names no key");
});
