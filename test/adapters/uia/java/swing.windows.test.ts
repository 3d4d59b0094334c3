/** A Swing program on a real JVM, through the whole product. Under Wine the screen is scaled to 150 %. */
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { declarations as packages } from "../../../../adapters/uia/java/packages.js";
import { declarations as system } from "../../../../adapters/uia/java/system.js";
import { type Speaker, speak } from "../../../support/fixture.js";
import { cursorNow, ok, refused, waitFor } from "../../../support/results.js";
import { useWindowsStage } from "../../../support/windows-stage.js";
import { compareAbi } from "../../../support/wine/abi.js";
import { compileJava, FRUGAL, javaHome } from "../../../support/wine/java.js";
import { linesIn } from "../core.js";

const BRIDGE = "-Djavax.accessibility.assistive_technologies=";
const window = "Orders";

const stage = useWindowsStage(undefined, { dpi: 144 });
let home: string;
let java: string;
let flags: string[];
let orders: Speaker;

const call = (tool: string, args: object) => ok(stage.client, tool, { window, ...args });
const state = () => expect.poll(() => orders.send("state"));

async function answer(button: "Yes" | "No") {
  await waitFor(stage.client, { window: "Confirm", target: `button "${button}"` });
  await call("click", { window: "Confirm", target: `button "${button}"` });
}

beforeAll(async () => {
  home = await javaHome();
  java = join(home, "bin/java.exe");
  const source = new URL("../../../fixtures/java/Orders.java", import.meta.url);
  flags = [...FRUGAL, "-cp", await compileJava(stage.rig, home, source)];
  const on = `${BRIDGE}com.sun.java.accessibility.AccessBridge`;
  orders = await speak(stage.rig.spawn(java, [on, ...flags, "Orders", window]));
  await waitFor(stage.client, { window, target: 'button "Order"' });
});

it("declares every request and event as the JDK's header does", async () => {
  const includes = ["", "win32", "win32/bridge"].map((folder) => join(home, "include", folder));
  const { ours, compiler } = await compareAbi(stage.rig, [packages, system], includes);
  expect(ours).toEqual(compiler);
  expect(compiler["sizeof(AccessibleContextInfo)"]).toBe("6188");
});

it("maps the form, and reads no password", async () => {
  const map = await call("map", {});
  expect(linesIn(map).map((line) => line.replace(" focused", ""))).toEqual([
    "tablist",
    ' tab "Form" selected',
    ' tab "Lists"',
    ' textbox "Customer"',
    ' textbox "Key" password',
    ' text "Password:"',
    " textbox ~Password password",
    ' textbox "Price"',
    ' combobox "Size" ="Small" collapsed (options "Small", "Medium", "Large")',
    ' spinbutton "Copies" ="1" (1 to 99)',
    ' slider "Discount" ="5" (0 to 20)',
    ' textbox "Notes"',
    ' checkbox "Gift"',
    ' button "Order"',
    'text "Nothing ordered & nothing due"',
    "menubar",
    ' menuitem "File" collapsed',
    ' menuitem "View" collapsed',
  ]);
  expect(JSON.stringify(map)).not.toMatch(/hunter2|tr0ub4dor/);
});

it("hears of a change while no call is waiting", async () => {
  const since = await cursorNow(stage.client);
  await orders.send("status Stock is low");
  const uiEvents = (cursor: string) => cursor.split(".")[3];
  await expect.poll(async () => uiEvents(await cursorNow(stage.client)), { interval: 250 }).not.toBe(uiEvents(since));
  expect((await call("watch", { since, kinds: ["ui"] })).text).toContain('text "Stock is low"');
});

it("fills the form and confirms the order in a modal dialog", async () => {
  await call("type", { target: 'textbox "Customer"', text: "Zoë 日本" });
  await call("type", { target: 'textbox "Price"', text: "1200" });
  await call("click", { target: "Size > Medium" });
  await state().toMatchObject({ size: "Medium" });
  await call("act", { target: 'combobox "Size"', action: "select", value: "Large" });
  await call("act", { target: 'spinbutton "Copies"', action: "set_value", value: "12" });
  await call("act", { target: 'button "Order"', action: "invoke" });
  await answer("Yes");
  await state().toMatchObject({ customer: "Zoë 日本", price: 1200, size: "Large", copies: 12, done: "Order yes" });
});

it("releases every reference that a scan took", async () => {
  const references = async () => ((await orders.send("references")) as { references: number }).references;
  await call("map", { refresh: true });
  const held = await references();
  await call("map", { refresh: true });
  await expect.poll(references, { interval: 250 }).toBeLessThanOrEqual(held);
});

it("chooses from a menu that has a window of its own, and from one whose item opens a dialog", async () => {
  await call("act", { action: "menu", value: "View > Totals" });
  await call("act", { action: "menu", value: "File > Archive" });
  await answer("No");
  await state().toMatchObject({ done: expect.stringMatching(/Totals, Archive no$/) });
});

it("comes back from an action whose dialog holds the bridge, and says so", async () => {
  await call("click", { target: 'button "Order"', route: "pattern" });
  await expect
    .poll(async () => (await stage.client.call("map", { window: "Confirm" })).text, { interval: 250 })
    .toContain("until the dialog that the last action opened is closed");
  await call("press", { window: "Confirm", keys: "Escape" });
  await state().toMatchObject({ done: expect.stringMatching(/Order no$/) });
});

it("refuses a click in the background, which Java would take at the real pointer", async () => {
  const error = await refused(stage.client, "click", { window, target: 'checkbox "Gift"', route: "background" });
  expect(error).toMatchObject({ code: "unsupported", delivered: "no" });
});

it("works tables, lists and trees, and reads rows that are out of view", async () => {
  await call("click", { target: 'tab "Lists"' });
  await waitFor(stage.client, { window, target: 'cell "Line 2"' });
  const [table] = (await call("map", { query: 'table "Stock"' })).data.elements;
  expect((await call("read", { target: table.ref, offset: 498 })).text).toContain(
    'headers ["Part","Left"]\n499 ["Part 499","3493"]\n500 ["Part 500","3500"]',
  );
  await call("click", { target: 'cell "Line 2"' });
  await call("act", { target: 'listitem "Town 3"', action: "select" });
  await call("act", { target: 'treeitem "Tools"', action: "expand" });
  await call("click", { target: 'treeitem "Saw"' });
  await state().toMatchObject({ basket: 1, town: "Town 3", shelf: "Saw" });
});

it("launches a program with its bridge on, and reads it while another hangs", async () => {
  await orders.send("hang");
  try {
    expect((await stage.client.call("map", { window, refresh: true })).text).toContain("does not answer");
    await ok(stage.client, "launch", { command: stage.rig.path(java), args: [...flags, "Notice", "Launched"] });
    await waitFor(stage.client, { window: "Launched", target: 'text "Closed on Sundays"' });
  } finally {
    await orders.send("resume");
    const { windows } = (await ok(stage.client, "windows")).data;
    for (const { title, pid } of windows) if (title === "Launched") await stage.kill(pid);
  }
  await orders.send("status Back again");
  await waitFor(stage.client, { window, target: 'text "Back again"' });
});

it("names the cure for a program whose bridge is off", async () => {
  stage.rig.spawn(java, [BRIDGE, ...flags, "Notice", "Unbridged"]);
  await expect
    .poll(async () => (await stage.client.call("map", { window: "Unbridged" })).text, { interval: 500 })
    .toContain("jabswitch -enable");
});
