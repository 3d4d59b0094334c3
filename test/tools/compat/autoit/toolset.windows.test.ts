import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { readDialect } from "../../../support/dialect.js";
import { speak } from "../../../support/fixture.js";
import { compile } from "../../../support/windows.js";
import { useWindowsStage } from "../../../support/windows-stage.js";
import { describeShared, title, useAutoIt } from "./suite.js";

const stage = useWindowsStage({ log_level: "debug" });
const platform = {
  stage,
  open: (name) => stage.open(name),
  app: "Fixture",
  className: "Fixture",
  controls: {
    name: "100",
    password: "Edit2",
    notes: "[CLASS:Edit; INSTANCE:3]",
    colour: "ComboBox1",
    canvas: "[REGEXPCLASS:Canvas$]",
  },
  // Under Wine each process has its own handles for the system's cursors.
  textCursor: () => (stage.rig.wine ? "0" : "5"),
  script: (code) => `"${stage.rig.path(stage.rig.node)}" -e "${code}"`,
};
const scene = useAutoIt(platform);
const { say, value, command, rect, exists, refusal, expectState } = scene;

describeShared(platform, scene);

it("moves, hides and shows controls, disables windows, and fills lists", async () => {
  const count = { title, control: "[ID:106]" };
  const was = await rect("controlGetPos", count);
  expect(was).toEqual({ x: 95, y: 256, width: 85, height: 26 });
  await say("controlMove", { ...count, x: 5, y: 250, width: 60 });
  const shown = async () =>
    (
      await stage.client.call("map", { window: title, query: 'button "Count"', rects: true, refresh: true })
    ).data.elements.find(({ name }) => name === "Count");
  expect((await shown()).rect).toMatchObject({ width: 60, height: 26 });
  expect(await rect("controlGetPos", { control: "[X:5; Y:250]" })).toEqual({ x: 5, y: 250, width: 60, height: 26 });
  await say("controlMove", { ...count, ...was });
  await say("controlHide", count);
  expect([await shown(), await command("Count", "IsVisible"), await exists(title, "Count")]).toEqual([
    undefined,
    "0",
    false,
  ]);
  await scene.option("WinDetectHiddenText", 1);
  expect(await exists(title, "Count")).toBe(true);
  await say("controlShow", count);
  expect(await shown()).toBeDefined();

  await say("winSetState", { title, flags: 65 });
  expect(await refusal("controlClick", count)).toContain("disabled");
  await say("winSetState", { title, flags: 64 });
  await say("controlClick", count);
  await command("ComboBox1", "AddString", "Pink");
  await command("ComboBox1", "ShowDropDown");
  expect(await exists("[CLASS:ComboLBox]")).toBe(true);
  await command("ComboBox1", "HideDropDown");
  await command("ComboBox1", "SetCurrentSelection", "3");
  await command("ListBox1", "SelectString", "Item 7");
  await expectState({ count: 1, colour: "Pink", item: "Item 7" });
  await command("ComboBox1", "DelString", "3");
  expect(await command("ComboBox1", "GetCount")).toBe("3");

  expect(await exists("Dynamic")).toBe(false);
  await scene.option("WinSearchChildren", 1);
  expect(await exists("Dynamic")).toBe(true);
});

it("drives tabs, radio buttons and named controls in a window behind another, without the pointer", async () => {
  const source = new URL("../../../fixtures/uia/controls.c", import.meta.url);
  const child = stage.rig.spawn(await compile(source, { gui: true, libs: ["comctl32"] }));
  onTestFinished(() => void child.kill("SIGKILL"));
  const controls = await speak(child);
  const window = "[CLASS:Controls]";
  await say("winWait", { title: window });
  await say("winActivate", { title });
  const pointer = await say("mouseGetPos");
  for (const each of ["TabRight", "TabRight", "TabLeft"]) await command("SysTabControl321", each, undefined, window);
  await command("Large & wide", "Check", undefined, window);
  await say("controlSend", { title: window, control: "[NAME:cityBox]", sendText: "Oslo" });
  await expect.poll(() => controls.state()).toMatchObject({ page: 1, small: false, large: true, city: "Oslo" });
  expect(await command("SysTabControl321", "CurrentTab", undefined, window)).toBe("2");
  expect([await say("mouseGetPos"), (await scene.window()).active]).toEqual([pointer, true]);
  expect(await say("winGetText", { title: window })).not.toMatch(/sk-private|masked/);
});

it("does not take a hung window for one that is gone", async () => {
  await scene.fixture.send("hang 3500");
  expect(await refusal("winExists", { title, text: "Count" })).toContain("unresponsive");
  await say("winWait", { title, text: "Count" });
});

it("does the Notepad exercise of AutoIt's tutorial, call for call", async () => {
  // Windows' own Notepad has had other titles, and no dialog, since version 11.
  if (!stage.rig.wine) return expect(await value("runWait", { program: "cmd /c exit 3", showFlag: 0 })).toBe("3");
  const pid = await value("run", { program: "notepad.exe" });
  await say("winWaitActive", { title: "Untitled - Notepad" });
  await say("send", { text: "This is some text." });
  expect(await value("controlGetText", { title: "[CLASS:Notepad]", control: "Edit1" })).toBe('"This is some text."');
  await say("winClose", { title: "Untitled - Notepad" });
  await say("winWaitActive", { title: "Notepad", text: "save" });
  await say("send", { text: "!n" });
  await say("winWaitClose", { title: "Untitled - Notepad" });
  await say("processWaitClose", { process: pid });

  const file = join(stage.rig.dir, "my notes.txt");
  writeFileSync(file, "");
  const ended = value("runWait", {
    program: 'notepad "my notes.txt"',
    workingDir: stage.rig.path(stage.rig.dir),
    showFlag: 3,
  });
  await say("winWait", { title: "my notes" });
  expect((await rect("winGetPos", { title: "my notes" })).x).toBeLessThanOrEqual(0);
  await say("controlSend", { title: "my notes", control: "Edit1", sendText: "Saved{ENTER}twice" });
  await say("winClose", { title: "my notes" });
  await say("controlClick", { title: "[CLASS:#32770; TITLE:Notepad]", control: "Yes" });
  expect(await ended).toBe("0");
  expect(readFileSync(file, "utf8")).toBe("Saved\r\ntwice");

  const client = await scene.connect({ MCP_FILE_ROOTS: JSON.stringify([stage.rig.path(stage.rig.dir)]) });
  const uri = pathToFileURL(file).href.replace("///", "///Z:/");
  expect((await client.readResource({ uri })).contents[0].blob).toBe(btoa("Saved\r\ntwice"));
});

it("has run every tool but the three that would log on or shut down", () => {
  const unused = Object.keys(readDialect("autoit").tools).filter((name) => !scene.used.has(name));
  expect(unused).toEqual(["runAs", "runAsWait", "shutdown"]);
});
