/** Only Wine shows these controls no other way. On Windows, UI Automation does, and the conformance suite tests that. */
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import type { Ports } from "../../../streams/ports.js";
import { ok, refused } from "../../support/results.js";
import { startWindows, type WindowsRig } from "../../support/windows.js";
import { placePointer } from "../../support/windows-stage.js";
import { type Bridge, openAdapter } from "../../support/wine/bridge.js";
import { startWin32Fixture } from "../../support/wine/fixture.js";
import { linesIn, startCore } from "./core.js";
import { findWindow, signal, startOwn, View } from "./driver.js";
import { openTrees, type Trees } from "./trees.js";

let rig: WindowsRig;
let desktop: Bridge<Ports>;
let trees: Trees;
let fixture: Awaited<ReturnType<typeof startWin32Fixture>>;
let view: View;

beforeAll(async () => {
  vi.stubEnv("FIXTURE_ITEMS", "100");
  rig = await startWindows();
  [desktop, trees, fixture] = await Promise.all([
    openAdapter(rig, "adapters/win32/index.js"),
    openTrees(rig),
    startWin32Fixture(rig),
  ]);
});
afterAll(async () => {
  await Promise.all([trees?.close(), desktop?.close()]).finally(() => rig?.stop());
});

const state = () => expect.poll(() => fixture.state());

describe("the fixture", () => {
  beforeEach(async () => {
    await fixture.send("reset");
    view = await View.open(trees, await findWindow(desktop, "Fixture"));
    return () => view.close();
  });

  it("lists every child window while the program changes their order", async () => {
    const ids = Array.from({ length: 30 }, (_, at) => at);
    for (const id of ids) await fixture.send(`add ${id} Thing ${id}`);
    await view.scan();
    const first = view.get("button", "Thing 0").id;
    const group = [...view.nodes.values()].find(({ children }) => children.includes(first))?.id as string;
    const shallow = { deep: false, maxNodes: 1, ms: 10_000, readUnmarked: false };
    const read = () => trees.port.read(view.window.id, [group], shallow, signal);
    const counts = new Set();
    let isMoving = true;
    const moves = async () => {
      for (let move = 0; move < 150; move++) await fixture.send(`move ${move % 30} ${move % 2 ? 0 : 29}`);
    };
    const moved = moves().finally(() => (isMoving = false));
    while (isMoving) counts.add((await read()).nodes[0]?.children.length);
    await moved;
    expect(counts).toEqual(new Set([ids.length]));
  });

  it("is mapped with its labels, values and states", async () => {
    await fixture.send("name añ日本😀");
    await view.scan();
    expect(view.nodes.get(view.root)).toMatchObject({ role: "window", name: "Fixture" });
    expect(view.get("textbox", "Name")).toMatchObject({ value: "añ日本😀", editable: true, actions: ["set_value"] });
    expect(view.get("textbox", "Notes")).toMatchObject({ value: "", multiline: true });
    expect(view.get("checkbox", "Agree")).toMatchObject({ states: [], actions: ["toggle"] });
    expect(view.get("combobox", "Colour")).toMatchObject({ value: "Red", states: ["collapsed"], actions: ["expand"] });
    expect(view.get("listitem", "Blue").hidden).toBe(true);
    expect(view.get("slider", "Volume").value).toBe("20");
    expect(view.get("button", "Locked").states).toEqual(["disabled"]);
    expect(view.childNames("list", "Items")).toHaveLength(100);
    expect([view.get("listitem", "Item 1").states, view.get("listitem", "Item 50").states]).toEqual([
      [],
      ["offscreen"],
    ]);
    expect(view.all("text", "Ready")).toHaveLength(1);
    expect(view.all()).toEqual(await view.shallow());
  });

  it("gives all rows of a list that it has read, also when the time is up", async () => {
    await view.scan();
    const { nodes } = await view.read([view.get("list", "Items").id, view.root], true, { ms: 0 });
    expect(nodes.map(({ role }) => role)).toEqual(["list", ...Array(100).fill("listitem")]);
  });

  it("keeps a password to itself", async () => {
    await fixture.send("secret hunter2");
    await view.scan();
    const field = view.get("textbox", "Password");
    expect(field.states).toContain("password");
    expect(JSON.stringify(view.all())).not.toContain("hunter2");
    expect(await view.read([field.id], false)).toMatchObject({ calls: 0 });
    expect(await view.text(field)).toBeNull();
  });

  it("is driven", async () => {
    await view.perform(view.get("button", "Count"), "invoke");
    await view.perform(view.get("checkbox", "Agree"), "toggle");
    await view.perform(view.get("listitem", "Blue"), "select");
    await view.perform(view.get("listitem", "Item 60"), "select");
    await view.perform(view.get("slider", "Volume"), { kind: "set_value", value: "75" });
    await view.perform(view.get("textbox", "Name"), { kind: "set_value", value: "Ada" });
    await view.perform(view.get("textbox", "Name"), { kind: "insert_text", text: " 😀" });
    await view.perform(view.get("textbox", "Notes"), { kind: "insert_text", text: "one\ntwo" });
    const result = {
      count: 1,
      agree: true,
      colour: "Blue",
      item: "Item 60",
      volume: 75,
      name: "Ada 😀",
      notes: "one\ntwo",
    };
    await state().toMatchObject(result);
    await view.eventually(() => view.all("text", "Counted 1")).toHaveLength(1);
    expect(view.get("checkbox", "Agree").states).toContain("checked");
    expect(view.get("combobox", "Colour").value).toBe("Blue");
    expect(view.get("listitem", "Item 60").states).toEqual(["selected"]);
    expect(view.get("textbox", "Notes").value).toBe("one\ntwo");
  });

  it("moves the focus, and leaves the caret where it was", async () => {
    await view.perform(view.get("textbox", "Notes"), { kind: "set_value", value: "kept" });
    for (const name of ["Name", "Notes"]) {
      await view.perform(view.get("textbox", name), "focus");
      await view.eventually(() => view.all().filter((n) => n.states.includes("focused"))).toMatchObject([{ name }]);
    }
    await view.perform(view.get("textbox", "Notes"), { kind: "insert_text", text: "!" });
    await state().toMatchObject({ notes: "kept!" });
  });

  it("refuses what it can't do, and sends nothing", async () => {
    const before = await fixture.state();
    const refusals = [
      ["disabled", view.get("button", "Locked"), "invoke"],
      ["unsupported", view.get("button", "Count"), "toggle"],
      ["unsupported", view.get("textbox", "Name"), { kind: "insert_text", text: "a\n" }],
      ["unsupported", view.get("textbox", "Notes"), { kind: "insert_text", text: "a\tb" }],
      ["invalid", view.get("slider", "Volume"), { kind: "set_value", value: "101" }],
      ["invalid", view.get("slider", "Volume"), { kind: "set_value", value: "" }],
    ] as const;
    for (const [code, node, operation] of refusals) {
      await expect(view.perform(node, operation)).rejects.toMatchObject({ code, delivered: "no" });
    }
    expect(await fixture.state()).toEqual(before);
  });

  it("tells look-alikes apart as they come, hide, move and go", async () => {
    for (const id of ["a", "b", "c"]) await fixture.send(`add ${id} &Delete`);
    await view.eventually(() => view.all("button", "Delete")).toHaveLength(3);
    const [a, b, c] = view.all("button", "Delete");
    await fixture.send("hide b");
    await view.eventually(() => view.nodes.get(b.id)?.hidden).toBe(true);
    await fixture.send("move c 0");
    await fixture.send("remove a");
    await view.eventually(() => view.get("group", "Dynamic").children).toEqual([c.id, b.id]);
    await expect(view.perform(a, "invoke")).rejects.toMatchObject({ code: "stale", delivered: "no" });
    await view.perform(c, "invoke");
    await state().toMatchObject({ clicked: ["c"] });
  });

  it("opens a modal dialog without waiting for it, and leaves that out of its owner's tree", async () => {
    await view.perform(view.get("button", "Open dialog"), "invoke");
    const dialog = await View.open(trees, await findWindow(desktop, "Question"));
    expect(dialog.nodes.get(dialog.root)?.role).toBe("dialog");
    expect((await view.scan()).all("button", "OK")).toEqual([]);
    await expect(view.perform(view.get("button", "Count"), "invoke")).rejects.toMatchObject({ code: "disabled" });
    await dialog.perform(dialog.get("button", "OK"), "invoke");
    await state().toMatchObject({ answer: "ok", dialog: false, count: 0 });
    await expect(dialog.scan()).rejects.toMatchObject({ code: "stale" });
    await dialog.close();
  });

  it("gives places where a real click lands", async () => {
    await desktop.ports.windows.activate(view.window.id, signal);
    await view.perform(view.get("listitem", "Item 40"), "scroll_into_view");
    for (const node of [view.get("listitem", "Item 40"), view.get("button", "Count")]) {
      const [{ rect }] = await view.locate(node);
      await desktop.ports.input.move({ x: rect.x + (rect.width >> 1), y: rect.y + (rect.height >> 1) }, signal);
      for (const down of [true, false]) await desktop.ports.input.button("left", down, signal);
    }
    await state().toMatchObject({ item: "Item 40", count: 1 });
  });

  it("reads a table of 100,000 rows by those in view", async () => {
    await fixture.send("table 100000");
    const table = await View.open(trees, await findWindow(desktop, "Table"));
    expect(table.get("table").rows).toBe(100_000);
    expect(table.all("row").length).toBeLessThan(40);
    expect(
      table
        .all("cell")
        .slice(0, 4)
        .map((cell) => cell.name),
    ).toEqual(["Row 1", "A1", "B1", "Row 2"]);
    await table.close();
  });

  it("reads one node when one label among 2,000 changes", async () => {
    await fixture.send("fill 2000");
    await view.follow();
    await view.scan();
    expect(view.all("button").length).toBeGreaterThan(2000);
    expect(view.get("button", "Button 1999").states).toEqual(["offscreen"]);
    view.calls = 0;
    await fixture.send("status Changed");
    await view.eventually(() => view.all("text", "Changed")).toHaveLength(1);
    expect(view.calls).toBeLessThanOrEqual(4);
  });

  it("fails a hung application's calls, sends it nothing, and recovers", async () => {
    // Where Windows reports its time-out before our timer does, each of the three calls gets its own 2 s.
    await fixture.send("hang 7500");
    const calls = [view.perform(view.get("button", "Count"), "invoke"), view.scan(), view.follow()];
    for (const outcome of await Promise.allSettled(calls)) {
      expect(outcome).toMatchObject({ reason: { code: "unresponsive", delivered: "no" } });
    }
    expect(await fixture.state()).toMatchObject({ count: 0 });
    await view.eventually(() => view.all("text", "Ready")).toHaveLength(1);
  });
});

describe("further controls", () => {
  let controls: Awaited<ReturnType<typeof startOwn>>;
  beforeAll(async () => {
    controls = await startOwn(rig, "controls");
    view = await View.open(trees, await findWindow(desktop, "Controls"));
  });

  it("are mapped", async () => {
    expect(view.all("radio")).toMatchObject([{ name: "Small", states: ["checked"] }, { name: "Large & wide" }]);
    expect(view.get("textbox", "API key").states).toContain("password");
    expect(JSON.stringify(view.all())).not.toMatch(/sk-private|masked/);
    expect(view.all("textbox", "").at(-1)?.states).toEqual(["password"]);
    expect(view.get("textbox", "")).toMatchObject({ value: "Fixed", states: ["readonly"], actions: [] });
    expect(view.get("progressbar", "Copying").value).toBe("40");
    expect([view.childNames("tablist"), view.childNames("list")]).toEqual(Array(2).fill(["One", "Two", "Three"]));
    expect(view.childNames("tree")).toEqual(["Fruit", "Nuts"]);
    const parts = [view.get("tab", "Two"), view.get("listitem", "Two"), view.get("treeitem", "Nuts")];
    const frames = await view.locate(view.get("tablist"), view.get("list"), view.get("tree"));
    for (const [at, place] of (await view.locate(...parts)).entries()) {
      expect(place.rect.y - frames[at].rect.y).toSatisfy((below) => below >= 0 && below < frames[at].rect.height);
    }
    expect(view.all()).toEqual(await view.shallow());
  });

  it("are driven", async () => {
    await view.perform(view.get("radio", "Large & wide"), "select");
    await view.perform(view.get("tab", "Three"), "select");
    await view.perform(view.get("listitem", "Two"), "select");
    await view.perform(view.get("combobox", "City"), { kind: "set_value", value: "Oslo" });
    await view.perform(view.get("treeitem", "Fruit"), "expand");
    await view.eventually(() => view.childNames("treeitem", "Fruit")).toEqual(["Apple"]);
    await view.perform(view.get("treeitem", "Apple"), "select");
    await expect
      .poll(() => controls.state())
      .toMatchObject({
        small: false,
        large: true,
        page: 2,
        file: 1,
        branch: "Apple",
        city: "Oslo",
      });
    expect(view.get("radio", "Small").states).not.toContain("checked");
  });

  it("keep a row's identity when the one above it is removed", async () => {
    const [one, two] = view.all("listitem").slice(3);
    await controls.send("drop 0");
    await expect(view.perform(one, "select")).rejects.toMatchObject({ code: "stale", delivered: "no" });
    await view.perform(two, "select");
    await expect.poll(() => controls.state()).toMatchObject({ line: 0 });
  });
});

describe("controls without names, through the tools", () => {
  let icons: Awaited<ReturnType<typeof startOwn>>;
  let core: Awaited<ReturnType<typeof startCore>>;
  const call = (tool: string, args = {}) => ok(core.client, tool, { window: "Icons", ...args });
  beforeAll(async () => {
    icons = await startOwn(rig, "icons");
    const [window] = await Promise.all([findWindow(desktop, "Icons"), placePointer(rig)]);
    core = await startCore(rig, desktop.ports, trees.port, window);
    return core.stop;
  });

  it("are mapped with hints, states and facts", async () => {
    expect(linesIn(await call("map"))).toEqual([
      'button "Open"',
      "button ~Cut",
      "button ~Bold",
      'button "Paste" disabled',
      'button "Views" haspopup',
      "button ~Print",
      "button ~Share",
      'textbox ~Search ="oslo"',
      'textbox ~"API key" password',
      "image ~trash clickable",
      'text "Show more" clickable',
      'text "Only words"',
      'checkbox "All" mixed',
      "list multiple",
      ' listitem "One"',
      'textbox ="Fixed" disabled',
      'slider ="0" (-5 to 5)',
      "table",
      ' columnheader "File" clickable',
      ' columnheader "Size" clickable',
    ]);
  });

  it("keep a text from the compatible tools where only a cue banner calls it secret", async () => {
    const { id } = await findWindow(desktop, "Icons");
    const texts = (await trees.ports.controls.list(id, { texts: "all" }, signal)).map(({ text }) => text);
    expect([texts.includes("oslo"), texts.includes("sk-private")]).toEqual([true, false]);
  });

  it("are clicked", async () => {
    const targets = ["~Share", "~trash", "Show more", "Open", "~Cut", "~Bold", "Views", 'columnheader "Size"'];
    for (const target of targets) await call("click", { target });
    await call("click", { target: "~trash", route: "pattern" });
    await expect.poll(icons.state).toEqual({ told: [101, 102, 103, 107, 108, 109, 111, 201, 102], bold: true });
    expect((await call("map", { query: "columnheader" })).data.elements).toMatchObject([
      { name: "File", states: ["clickable"] },
      { name: "Size", states: ["sorted", "ascending", "clickable"] },
    ]);
  });
});

describe("controls that tell their program only of what the person does, through the tools", () => {
  let common: Awaited<ReturnType<typeof startOwn>>;
  let core: Awaited<ReturnType<typeof startCore>>;
  const call = (tool: string, args = {}) => ok(core.client, tool, { window: "Common", ...args });
  const act = async (action: string, target: string, value?: string) =>
    expect((await call("act", { action, target, value })).data.verification, target).toBe("verified");
  beforeAll(async () => {
    common = await startOwn(rig, "common");
    core = await startCore(rig, desktop.ports, trees.port, await findWindow(desktop, "Common"));
    return core.stop;
  });

  it("are mapped, each under the label that stands beside it", async () => {
    const lines = linesIn(await call("map")).filter((line) => !line.endsWith(':"'));
    expect(lines.slice(0, 22)).toEqual([
      'textbox "Born" ="2024-01-31" (as YYYY-MM-DD)',
      'textbox "Alarm" ="07:30:00" (as hh:mm:ss)',
      'textbox "Host"',
      'textbox "Keys" ="Control+K"',
      'combobox "Font" collapsed',
      "button ~up",
      "button ~down",
      'text "Read the terms or the help"',
      ' link "the terms"',
      ' link "the help"',
      'group ~calendar ="2024-01-31" (as YYYY-MM-DD)',
      "table",
      ' columnheader "Task" clickable',
      " row",
      "  checkbox ~Shop",
      '  cell "Shop"',
      " row",
      "  checkbox ~Cook",
      '  cell "Cook"',
      // Its 250 items are in a closed branch.
      "tree",
      ' treeitem "Manuals" collapsed',
      "  checkbox ~Manuals",
    ]);
    expect(lines.slice(22)).toContain(' listitem "Icon 250"');
    expect(lines.slice(22)).not.toContain(' listitem "Icon 1"');
  });

  it("take dates and times, which the program hears of", async () => {
    await act("set_value", "Born", "2028-02-29");
    await act("set_value", "Alarm", "6:45 pm");
    await act("set_value", "~calendar", "2027-03-01");
    const tooLate = { window: "Common", action: "set_value", target: "Born", value: "2040-01-01" };
    expect(await refused(core.client, "act", tooLate)).toMatchObject({ code: "invalid", delivered: "no" });
    expect(await common.state()).toMatchObject({ born: "2028-2-29", alarm: "18:45", month: "2027-3-1" });
    await call("type", { target: "Born", text: "2030-12-31" });
    expect(await common.state()).toMatchObject({ born: "2030-12-31" });
  });

  it("take an address, a choice, check marks and clicks", async () => {
    await act("set_value", "Host", "10.0.0.254");
    await act("select", "Font", "Serif");
    await act("check", 'checkbox "Cook"');
    await act("check", 'checkbox "Manuals"');
    for (const target of ["the help", "~up", "Shop"]) await call("click", { target });
    const heard = { host: "a0000fe", font: "Serif", task: 1, part: 1, link: 1, steps: 1 };
    await expect.poll(common.state).toMatchObject(heard);
  });

  it("give a huge tree's items in view under their branch, and the others to a search", async () => {
    await call("act", { action: "expand", target: 'treeitem "Manuals"' });
    const map = await call("map", { root: "tree" });
    const lines = linesIn(map);
    expect(lines.length).toBeLessThan(20);
    expect(map.text).toContain("251 rows");
    expect(lines.join("\n")).toMatch(/^treeitem "Manuals".*\n.*\n treeitem "Page 1"/);
    expect((await call("map", { query: '"Page 240"' })).text).toContain("row 241");
  });
});

it("maps and drives Wine's Notepad", async () => {
  rig.spawn("notepad.exe");
  const notepad = await View.open(trees, await findWindow(desktop, "Notepad"));
  const text = `${"long line\n".repeat(300)}añ😀`;
  await notepad.perform(notepad.get("textbox"), { kind: "insert_text", text });
  await notepad.eventually(() => notepad.get("textbox")).toMatchObject({ length: text.length, multiline: true });
  expect(await notepad.text(notepad.get("textbox"))).toBe(text);
  expect(await notepad.text(notepad.get("textbox"), text.length - 1)).toBe(text.slice(0, -2));
  expect((await notepad.scan()).childNames("status").join()).toMatch(/Ln \d+/);
});
