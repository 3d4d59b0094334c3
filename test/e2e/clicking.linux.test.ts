/** Clicking in pages with the habits of real sites, and in a spreadsheet. Each outcome is asked of the application. */
import { beforeAll, describe, expect, it } from "vitest";
import { openCalc, row } from "../support/calc.js";
import { useLivePage } from "../support/live-page.js";
import { elements, ok, refused, waitFor } from "../support/results.js";
import { useLinuxStage } from "../support/stage.js";

const stage = useLinuxStage();

describe("in a page", () => {
  const page = useLivePage(stage);
  const { window } = page;
  const click = (args: object) => ok(stage.client, "click", { window, ...args });
  const fails = (args: object) => refused(stage.client, "click", { window, ...args });
  const show = (html: string) =>
    page.show(`<script>var done = []; const note = (what) => void done.push(what)</script>${html}`);
  const done = () => page.value("done");
  const targets = `<button onclick="note('save')">Save</button> <span ondblclick="note('open')">Report 7</span>`;
  const banner = (style: string) =>
    `<button style="position:fixed;left:0;width:100%;z-index:1;${style}" onclick="note('banner')">Accept all</button>`;

  it("scrolls an element out from under a bar, and never presses the bar", async () => {
    await show(`${banner("bottom:0;height:120px")}<div style="margin:calc(100vh - 70px) 0 3000px">${targets}</div>`);
    await click({ target: "Save", route: "foreground" });
    await page.value("scrollTo(0, 0), new Promise(requestAnimationFrame)");
    await click({ target: "Report 7", count: 2 });
    await expect.poll(done).toEqual(["save", "open"]);
  });

  it.each([
    ["a button", banner("top:0;height:120px"), 'button "Accept all"'],
    [
      "a layer",
      `<div style="position:fixed;inset:0" onclick="note('layer')"><p style="margin:300px">We use cookies</div>`,
      "We use cookies",
    ],
    ["a backdrop", `<div aria-hidden=true style="position:fixed;inset:0" onclick="note('layer')"></div>`, "backdrop"],
  ])("refuses an element under %s, and names that", async (_, cover, name) => {
    await show(`<main style="height:90vh">${targets}</main>${cover}`);
    for (const how of [
      { target: "Save", route: "foreground" },
      { target: "Report 7", count: 2 },
    ]) {
      expect(await fails(how)).toMatchObject({
        code: "covered",
        delivered: "no",
        message: expect.stringContaining(name),
      });
    }
    expect(await done()).toEqual([]);
  });

  it("refuses a button under a hidden layer that is no larger than its card", async () => {
    await show(`<div style="position:relative;width:300px;height:40px"><button onclick="note('pay')">Pay</button>
      <div aria-hidden=true style="position:absolute;inset:0" onclick="note('ad')"></div></div>`);
    expect(await fails({ target: "Pay", route: "foreground" })).toMatchObject({ code: "covered", delivered: "no" });
    expect(await done()).toEqual([]);
  });

  it("clicks a field through its own placeholder", async () => {
    await show(`<div style="position:relative;width:300px"><input aria-label=Country style="width:2px" onfocus="note('focus')">
      <div style="position:absolute;inset:0" onclick="previousElementSibling.focus()">Select a country</div></div>`);
    expect((await click({ target: 'textbox "Country"' })).data.verification).toBe("verified");
    expect(await done()).toEqual(["focus"]);
  });

  it("clicks what only seems covered, a link that wraps, and a row beside its button", async () => {
    await show(`<p><label><input type=checkbox onclick="note('box')" style="position:absolute;width:1px;height:1px;clip:rect(0,0,0,0)">
      <span style="display:inline-block;width:20px;height:20px;border:1px solid"></span> Gift</label>
      <p style="position:relative"><input id=town onfocus="note('town')"><label for=town style="position:absolute;left:0;width:200px">Town</label>
      <p style="width:400px;line-height:3"><span style="margin-left:350px"></span><a href=# onclick="note('link')">Read more</a>
      <div role=listbox><div role=option aria-label="Memo 2" style="text-align:center" onclick="note(event.target.tagName)">
        <button style="width:100px">Delete</button></div></div>
      <iframe srcdoc="<button onclick=parent.done.push(1)>Inner</button>"></iframe>
      <div style="position:fixed;inset:0;pointer-events:none"><p style="margin:500px">Saved</div>`);
    await waitFor(stage.client, { window, target: "Inner" });
    for (const target of ['checkbox "Gift"', 'textbox "Town"', "Read more", "Memo 2", "Inner"]) {
      await click({ target, route: "foreground" });
    }
    await expect.poll(done).toEqual(["box", "town", "link", "DIV", 1]);
  });

  it("works a menu that listens to the pointer alone", async () => {
    await show(`<button aria-haspopup=menu onpointerdown="menu.hidden = false">Options</button>
      <div id=menu role=menu hidden><div role=menuitem tabindex=-1 onpointerup="note('archived')">Archive</div></div>`);
    await click({ target: "Options" });
    expect(await fails({ target: "Archive", route: "pattern" })).toMatchObject({
      code: "unsupported",
      delivered: "no",
    });
    await click({ target: "Archive" });
    await expect.poll(done).toEqual(["archived"]);
  });

  it("says so where a click has selected another row, or left a field without the focus", async () => {
    await show(`<div role=listbox><div role=option aria-selected=false id=one onclick="this.ariaSelected = true">One</div>
      <div role=option aria-selected=false onclick="three.ariaSelected = true">Two</div>
      <div role=option aria-selected=false id=three>Three</div></div><input aria-label=Shy onmousedown="return false">`);
    expect((await click({ target: "One" })).data.verification).toBe("verified");
    expect(await page.value("one.ariaSelected")).toBe("true");
    expect((await fails({ target: "Two" })).message).toContain('"Three" was selected instead');
    expect(await fails({ target: "Shy" })).toMatchObject({ code: "unverified", delivered: "yes" });
  });

  it.each(["auto", "foreground"])("waits for the browser's own dialog to take a click, by %s", async (route) => {
    await show(`<button onclick="note(confirm('Remove 3 files?'))">Remove</button>`);
    const steps = [
      { tool: "click", target: "Remove" },
      { tool: "click", target: 'button "OK"', route },
    ];
    await ok(stage.client, "steps", { window, steps });
    await waitFor(stage.client, { window, target: 'button "Remove"' });
    expect(await done()).toEqual([true]);
  });

  it("answers a prompt, and waits for a button that is disabled for a moment", async () => {
    await show(`<button onclick="note(prompt('New name', 'old')); setTimeout(() => { next.disabled = false }, 700)">Rename</button>
      <button id=next disabled onclick="note('next')">Next</button>`);
    const steps = [
      { tool: "click", target: "Rename", expect: 'button "OK"' },
      { tool: "type", text: "new", clear: true, submit: true },
      { tool: "click", target: "Next" },
    ];
    await ok(stage.client, "steps", { window, steps });
    await expect.poll(done).toEqual(["new", "next"]);
  });
});

describe("in Calc", () => {
  let window: string;
  let nameBox: string;
  const call = (tool: string, args: object = {}) => ok(stage.client, tool, { window, ...args });
  /** Calc's own word for what is selected: each cell holds its address. */
  const copied = async () => {
    await ok(stage.client, "clipboard", { action: "set", text: "" });
    await call("press", { keys: "ctrl+c" });
    await expect.poll(async () => (await ok(stage.client, "clipboard")).data.text).toBeTruthy();
    return (await ok(stage.client, "clipboard")).data.text.trim();
  };

  beforeAll(async () => {
    const rows = Array.from({ length: 300 }, (_, at) => row([..."ABCDEF"].map((column) => `at ${column}${at + 1}`)));
    ({ window } = openCalc(stage.desktop, { name: "Places", rows }));
    await waitFor(stage.client, { window, target: 'cell "C10"' });
    const fields = await elements(stage.client, { window, query: "textbox" });
    nameBox = fields.find(({ value }) => value === "A1")?.ref as string;
  });

  it.each(["C10", "F2"])("selects the cell %s that is clicked, with the focus in the Name Box", async (cell) => {
    await call("act", { target: nameBox, action: "focus" });
    expect((await call("click", { target: `cell "${cell}"` })).data.verification).toBe("verified");
    expect(await copied()).toBe(`at ${cell}`);
  });

  it("has the buttons of its tool bars, and GTK's fields in them, where they are drawn", async () => {
    await call("click", { target: '"Bold"', route: "foreground" });
    await waitFor(stage.client, { window, target: '"Bold"', state: "checked" });
    expect((await call("click", { target: nameBox })).data.verification).toBe("verified");
  });

  it("enters into a cell what is typed, and not the word in its column that begins so", async () => {
    await call("type", { target: 'cell "B3"', text: "Apple\nApp\nAp", submit: true });
    for (const [cell, text] of [
      ["B4", "App"],
      ["B5", "Ap"],
    ]) {
      await call("click", { target: `cell "${cell}"` });
      expect(await copied()).toBe(text);
    }
  });

  it("types into a cell after a tool bar's button has run its action", async () => {
    await call("click", { target: '"Italic"', route: "pattern" });
    await waitFor(stage.client, { window, target: '"Italic"', state: "checked" });
    await call("type", { target: 'cell "D2"', text: "42", submit: true });
    await call("click", { target: 'cell "D2"' });
    expect(await copied()).toBe("42");
  });

  it("goes to the cell whose address is typed into the Name Box", async () => {
    await call("type", { target: nameBox, text: "F255", clear: true, submit: true });
    expect(await copied()).toBe("at F255");
    expect((await call("act", { target: nameBox, action: "set_value", value: "B120" })).data.verification).toBe(
      "verified",
    );
    await call("press", { keys: "Enter" });
    expect(await copied()).toBe("at B120");
  });
});
