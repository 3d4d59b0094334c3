/** What is clicked to open something, and what a failure then says was delivered, on the desktop in memory. */
import { describe, expect, it } from "vitest";
import { staysOnPage } from "../../../src/engine/actions/openers.js";
import { useMemoryStage } from "../../support/memory/stage.js";
import { button, Widget } from "../../support/memory/widget.js";
import { ok, refused } from "../../support/results.js";
import { useScene } from "./scene.js";

const stage = useMemoryStage();
const { clicked, escapes, place, pressable, show } = useScene(stage);
const window = "Fixture";
const menu = (value: string) => ({ window, action: "menu", value });
const item = (name: string, line: number) => pressable(name, line, "menuitem");
const holder = (role, ...children: Widget[]) => new Widget(role, "", [0, 300, 620, 180]).with({ children });
const opens = { told: { states: ["haspopup"] } } as Partial<Widget>;

describe("a menu", () => {
  it.each(["Edit > Delete > All", "Delete > All"])(
    "that is open already keeps its leaf unclicked for %s",
    async (path) => {
      const open = new Widget("menu", "Edit", place(1)).with({ children: [item("Delete", 1)] });
      show(holder("menubar", item("Edit", 0).with({ children: [open], rect: holder("group").rect })));
      expect(await refused(stage.client, "act", menu(path))).toMatchObject({ code: "not_found", delivered: "no" });
      expect(clicked).toEqual([]);
    },
  );

  it("of the application comes before a page's button", async () => {
    const edit = item("Edit", 0).with({ children: [item("Undo", 1).with({ hidden: true })] });
    show(holder("document", pressable("Edit", 2)), new Widget("menubar", "", place(0)).with({ children: [edit] }));
    await ok(stage.client, "act", menu("Edit > Undo"));
    expect(clicked).toEqual(["Undo"]);
  });
});

describe("what says that it opens", () => {
  it("has been delivered to if its click opens nothing", async () => {
    show(pressable("Share", 0).with(opens));
    expect(await refused(stage.client, "act", menu("Share > Mail"))).toMatchObject({ delivered: "yes" });
    expect([clicked, escapes()]).toEqual([["Share"], 0]);
  });

  it("is not clicked if it is a link to another page", async () => {
    const told = { ...opens.told, url: "https://example.org/shop#top" };
    show(
      holder("document", pressable("Shop", 0, "link").with({ told })).with({ told: { url: "https://example.org/" } }),
    );
    for (const args of [menu("Shop > Books"), { window, target: "Shop", action: "select", value: "Books" }])
      expect(await refused(stage.client, "act", args)).toMatchObject({ code: "not_found", delivered: "no" });
    expect(clicked).toEqual([]);
  });

  it.each([
    ["https://a.org/x#menu", "https://a.org/x#top", true],
    ["https://a.org/x#", undefined, true],
    ["javascript:void(0)", undefined, true],
    ["https://a.org/x#menu", undefined, false],
    ["https://a.org/y#", "https://a.org/x", false],
    ["https://a.org/x#/cart", "https://a.org/x", false],
  ])("%s stays on %s: %s", (url, page, stays) => expect(staysOnPage(url, page)).toBe(stays));

  it("is opened only by its operation if it is a split button", async () => {
    const special = item("Special", 1).with({ hidden: true });
    const paste = pressable("Paste", 0).with({ told: { ...opens.told, split: true } });
    show(paste, special);
    expect((await refused(stage.client, "act", menu("Paste > Special"))).message).toContain("only by its arrow");
    paste.onOperation = () => special.with({ hidden: false });
    stage.desktop.change(() => paste.actions.push("expand"));
    await ok(stage.client, "act", { ...menu("Paste > Special"), route: "foreground" });
    expect(clicked).toEqual(["Special"]);
  });

  it("has been delivered to if the person stops the action while it is open", async () => {
    const print = item("Print", 1).with({ hidden: true });
    show(button("More", place(0), () => print.with({ hidden: false })).with(opens), print);
    stage.fixture.later(1000, () => stage.desktop.person.tap("Escape"));
    expect(await refused(stage.client, "act", menu("More > Export"))).toMatchObject({
      code: "cancelled",
      delivered: "yes",
    });
  });

  it("gets no Escape for a list that has not opened", async () => {
    show(pressable("Size", 0).with(opens));
    const args = { window, target: "Size", action: "select", value: "Large" };
    expect(await refused(stage.client, "act", args)).toMatchObject({ code: "not_found", delivered: "yes" });
    expect(escapes()).toBe(0);
  });
});

it("sends to a revealed element by the route that it would get alone", async () => {
  const panel = new Widget("tabpanel", "Audio", [0, 0, 620, 480]).with({ hidden: true });
  const tab = new Widget("tab", "Audio", place(0)).with({ actions: ["select"] });
  const src = pressable("src", 1, "treeitem").with({ actions: ["expand"], told: { states: ["collapsed"] } });
  src.onOperation = (kind) => [clicked.push(kind), src.with({ told: { states: ["expanded"] } })];
  panel.children = [src];
  tab.onClick = () => [tab.with({ selected: true }), panel.with({ hidden: false })];
  show(panel, tab);
  await ok(stage.client, "act", { window, target: "Audio > src", action: "expand" });
  expect(clicked).toEqual(["expand"]);
});
