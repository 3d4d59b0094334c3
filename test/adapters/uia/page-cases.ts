/** What the tools make of the test server's pages and nameless controls. These cases share automation.windows.test.ts's rig. */
import { describe, expect, it } from "vitest";
import { PROPERTY } from "../../../adapters/uia/com/ids.js";
import { linesIn } from "./core.js";
import { addPage, type Browser, CLICKS, htmlOf, type Piece, piece, ranged, valued } from "./pages.js";
import type { Call, Served, WithTools } from "./tools.js";

const SS_NOTIFY = 0x100;
/** Gecko's MSAA states. */
const [REQUIRED, INVALID, HASPOPUP] = [1 << 26, 1 << 28, 1 << 30];

export function pageCases(now: () => Served, withTools: WithTools): void {
  const page = (browser: Browser, ...body: Piece["children"]) => addPage(now().server, now().root, browser, ...body);

  /** The lines below the page's own, without their refs. */
  const linesOf = async (call: Call, args?: object) => linesIn(await call("map", args), 1);

  describe.each(["Chrome", "Gecko"] as const)("a page in %s", (browser) => {
    const { div, strong, del, label, input } = htmlOf(browser);
    const either = (chrome: Piece["properties"], gecko: Piece["properties"]) => (browser === "Chrome" ? chrome : gecko);

    it("has rows of its plain containers, and icons that are clicked by their hints", async () => {
      const icon = (ClassName: string, key: string, BoundingRectangle: number) =>
        div({ ...CLICKS, ClassName, key, BoundingRectangle });
      const mail = (from: string, at: number) =>
        div({}, div({}, from), div({}, `Hello from ${from}`), icon("fa fa-trash", from, at));
      const ids = await page(
        browser,
        div({}, mail("Ann", 50), mail("Bob", 75)),
        div({ ...CLICKS, key: "more", BoundingRectangle: 100 }, div({}, "Show ", strong("more"))),
        piece("Image", "", { ...CLICKS, AutomationId: "logo", FullDescription: "Home" }),
        piece("Image", "", { AutomationId: "decoration" }),
        div({ IsKeyboardFocusable: true, ClassName: "handle" }),
      );
      await withTools(async (call) => {
        expect(await linesOf(call)).toEqual([
          'row "Ann"',
          ' text "Hello from Ann"',
          " group ~trash clickable",
          'row "Bob"',
          ' text "Hello from Bob"',
          " group ~trash clickable",
          'text "Show more" clickable',
          "image ~Home clickable",
          "group ~handle clickable",
        ]);
        for (const target of ['row "Ann" > ~trash', "~trash #2", "Show more"]) await call("click", { target });
        await call("click", { target: 'row "Bob" > ~trash', route: "pattern" });
      });
      const clicks = [ids.Ann, ids.Bob, ids.more].map((node) => `Click ${node}`);
      expect(await now().server.acts()).toEqual([...clicks, `Invoke ${ids.Bob}`]);
    });

    it("has one text for a sentence and two for two blocks, and follows a plain container's changes", async () => {
      const { server } = now();
      const ids = await page(
        browser,
        div({ key: "total" }, "You have ", strong("3"), " new mails."),
        div({}, "First block"),
        div({}, "Second block"),
        div({}, "Now ", del("20"), " 15"),
        div({}, label("Town"), input("Town", "Oslo")),
      );
      await withTools(async (call) => {
        expect(await linesOf(call)).toEqual([
          'text "You have 3 new mails."',
          'text "First block"',
          'text "Second block"',
          'text "Now"',
          'text "20" struck',
          'text "15"',
          'textbox "Town" ="Oslo"',
        ]);
      });
      const view = await now().open();
      await server.add(ids.total, "Text", " Hurry.", { FrameworkId: browser, IsTextPatternAvailable: true });
      await server.raise("property", ids.total, PROPERTY.AriaProperties);
      expect(await view.follow()).toMatchObject([{ kind: "node", node: `7.${ids.total}` }]);
      expect(view.get("text", " Hurry.").inline).toBe(true);
      expect(view.all()).toEqual(await view.shallow());
    });

    it("has the states and facts of its controls", async () => {
      const { server } = now();
      const number = { IsTextPatternAvailable: true, ...valued(""), ...either(ranged(0, 0, 0), {}) };
      const ids = await page(
        browser,
        piece("Text", "Order", { AriaRole: "heading", Level: 2 }, "Order"),
        piece("Hyperlink", "Shop", { ...CLICKS, ...valued("https://example.org/"), AriaProperties: "current=page" }),
        piece("CheckBox", "All", { ToggleToggleState: 2 }),
        input("Mail", "ann@", {
          key: "mail",
          ...either(
            { IsRequiredForForm: true, IsDataValidForForm: false },
            { LegacyIAccessibleState: REQUIRED | INVALID },
          ),
        }),
        div({ key: "error" }, "No domain"),
        input("Fixed", "a", { ValueIsReadOnly: true }),
        input("Off", "b", { ValueIsReadOnly: true, IsEnabled: false }),
        piece("Button", "Menu", {
          ExpandCollapseExpandCollapseState: 0,
          ...either({ AriaProperties: "haspopup=menu" }, { LegacyIAccessibleState: HASPOPUP }),
        }),
        piece(
          "List",
          "Sizes",
          { key: "sizes", SelectionCanSelectMultiple: true },
          piece("ListItem", "Small", { SelectionItemIsSelected: false, HasKeyboardFocus: true }),
        ),
        piece("Slider", "Heat", { ...ranged(3, 1, 5), ...valued("Warm") }),
        piece("Spinner", "Count", number),
      );
      await server.set(ids.mail, { ControllerFor: `${ids.sizes} ${ids.error}` });
      await withTools(async (call) => {
        expect(await linesOf(call, { urls: true })).toEqual([
          'heading "Order" (level 2)',
          'link "Shop" current to "https://example.org/"',
          'checkbox "All" mixed',
          'textbox "Mail" ="ann@" (error "No domain") required invalid',
          'text "No domain"',
          'textbox "Fixed" ="a" readonly',
          'textbox "Off" ="b" disabled',
          'button "Menu" collapsed haspopup',
          'list "Sizes" multiple',
          ' listitem "Small" focused active',
          'slider "Heat" ="3" (reads "Warm") (1 to 5)',
          'spinbutton "Count"',
        ]);
        expect((await call("read", { target: "Shop" })).text).not.toContain("example.org");
      });
    });
  });

  it("makes one field of each of Chromium's dates and times", async () => {
    const { div } = htmlOf("Chrome");
    const part = (name: string, text: string, min: number, max: number, number = Number(text)) =>
      piece("Spinner", name, { ...valued(text), ...ranged(number, min, max), HelpText: "--" });
    const date = (name: string, month: string, day: string, year: string) => {
      const parts = [part("Month", month, 1, 12), "/", part("Day", day, 1, 31), "/", part("Year", year, 1, 275_760)];
      return piece("Edit", name, { AriaRole: "textbox", ...valued("") }, div({}, div({}, ...parts)));
    };
    const time = (minute: string) => {
      const parts = [
        part("Hours", "02", 1, 12),
        ":",
        part("Minutes", minute, 0, 59),
        " ",
        part("AM/PM", "PM", 1, 2, 2),
      ];
      return piece("Group", "", { AriaRole: "group", ...valued("") }, div({}, div({}, ...parts)));
    };
    await page("Chrome", date("From", "09", "01", "2008"), date("", "0", "0", "0"), time("00"), time("0"));
    expect(await withTools((call) => linesOf(call))).toEqual([
      'textbox "From" ="2008-09-01" (as YYYY-MM-DD)',
      "textbox (as YYYY-MM-DD)",
      'textbox ="14:00" (as hh:mm)',
      'textbox ="14:mm" (as hh:mm)',
    ]);
  });

  it("makes one field of Gecko's date, whose parts tell no range", async () => {
    const part = (name: string, text: string) => piece("Spinner", name, valued(text));
    const parts = [part("Month", "09"), " / ", part("Day", ""), " / ", part("Year", "2008")];
    await page("Gecko", piece("Group", "", { IsKeyboardFocusable: true }, ...parts));
    expect(await withTools((call) => linesOf(call))).toEqual(['textbox ="2008-09-DD" (as YYYY-MM-DD)']);
  });

  it("reads Chromium's ARIA properties, and sets a number that has no limits", async () => {
    const header = (name: string, sort: string) =>
      piece("DataItem", name, { AriaRole: "columnheader", AriaProperties: `readonly=true;sort=${sort}` });
    const words = "valuetext=low\\; hidden\\=true;valuenow=0.1";
    const ids = await page(
      "Chrome",
      ...[header("Name", "descending"), header("Size", "none"), header("Kind", "other")],
      piece("Slider", "Gain", { ...ranged(Math.fround(0.1), 0, 1), AriaProperties: `readonly=true;${words}` }),
      piece("Button", "Unseen", { AriaProperties: "hidden=true", IsControlElement: false }),
      piece("Spinner", "Count", {
        ...ranged(0, 0, 0),
        ...valued("0"),
        HelpText: "How many",
        key: "count",
        IsTextPatternAvailable: true,
      }),
    );
    const view = await now().open();
    expect(view.all("columnheader").map(({ states }) => states)).toEqual([["sorted", "descending"], [], ["sorted"]]);
    const facts = { min: 0, max: 1, text: "low; hidden=true" };
    expect(view.get("slider")).toMatchObject({ value: "0.1", states: ["readonly"], facts });
    expect(view.all().filter(({ hidden }) => hidden)).toMatchObject([{ name: "Unseen" }]);
    expect(view.get("spinbutton").value).toBe("0");
    await view.perform(view.get("spinbutton"), { kind: "set_value", value: "7" });
    // The server sets only the number, which shows once the field has no text.
    await now().server.set(ids.count, { IsValuePatternAvailable: false });
    expect((await view.scan()).get("spinbutton").value).toBe("7");
  });

  it("finds what a style strikes out, and asks once about a page that has none", async () => {
    const { server } = now();
    const { div, text } = htmlOf("Chrome");
    const lines = Array.from({ length: 20 }, (_, at) => div({}, "Line ", text(`${at}`, { key: `${at}` })));
    const ids = await page("Chrome", div({}, ...lines));
    const view = await now().open();
    const struck = () => view.all().filter(({ states }) => states.includes("struck"));
    expect(struck()).toEqual([]);
    // Each of the 23 containers is listed.
    expect(view.calls).toBeLessThanOrEqual(23 + 7);
    await server.set(ids[7], { Struck: true });
    await view.scan();
    expect(struck()).toMatchObject([{ name: "7" }]);
    expect(view.all()).toEqual(await view.shallow());
  });

  it("gives hints outside pages, and takes no help text for a name", async () => {
    const { server, root } = now();
    const secret = { ...valued("hunter2"), Secret: true };
    const bin = await server.add(root, "Button", "", { ...CLICKS, AutomationId: "DeleteMail", ClassName: "Button" });
    await server.add(root, "Button", "", { ...CLICKS, AutomationId: "1001", HelpText: "Reply" });
    await server.add(root, "Edit", "", { ...secret, HelpText: "Your password" });
    await server.add(root, "ComboBox", "", { ...secret, HelpText: "Paste it here", FullDescription: "API key" });
    const [print, more] = [await server.add(root, "Button", "", CLICKS), await server.add(root, "Text", "More")];
    const header = await server.add(root, "Header", "");
    await server.add(header, "HeaderItem", "Size", CLICKS);
    await server.send(`realize ${print} Button`, `tip ${print} Print`, `realize ${header} SysHeader32`);
    await server.send(`realize ${more} Static`, `style ${more} ${SS_NOTIFY}`);
    await withTools(async (call) => {
      expect(linesIn(await call("map"))).toEqual([
        "button ~DeleteMail",
        "button ~Reply",
        'textbox ~"Your password" password',
        'combobox ~"Paste it here" password',
        "button ~Print",
        'text "More" clickable',
        "row",
        ' columnheader "Size" sorted descending clickable',
      ]);
      for (const target of ["~DeleteMail", "More"]) await call("click", { target, route: "pattern" });
    });
    const acts: string[] = [];
    await expect.poll(async () => acts.push(...(await server.acts()))).toBe(2);
    expect(acts).toEqual([`Invoke ${bin}`, "WM_COMMAND 0"]);
  });
}
