/** Typing into pages with the habits of real sites. Each outcome is asked of the page itself. */
import { describe, expect, it } from "vitest";
import { useLivePage } from "../support/live-page.js";
import { ok, refused, waitFor } from "../support/results.js";
import { useLinuxStage } from "../support/stage.js";

const stage = useLinuxStage();
const page = useLivePage(stage);
const { window } = page;
const call = (tool: string, args: object) => ok(stage.client, tool, { window, ...args });
const fails = (args: object) => refused(stage.client, "type", { window, ...args });
const values = () => page.value("[...document.querySelectorAll('input')].map((each) => each.value)");
const sent = () => page.value("sent");
/** A form that notes what it would send. */
const form = (fields: string) => `<script>var sent = []</script>
  <form onsubmit="sent.push([...this.querySelectorAll('input')].map((each) => each.value).join()); return false">
  ${fields}<button>Go</button></form>`;

describe("a field with limits", () => {
  it("fails where nothing arrives or only a part, says what the field holds, and sends nothing", async () => {
    await page.show(
      form('<input aria-label=Full maxlength=5 value=12345><input aria-label=Short maxlength=5 value="abc">'),
    );
    const full = await fails({ target: "Full", text: "12345", submit: true });
    expect(full).toMatchObject({ code: "unverified", message: expect.stringContaining('still holds "12345"') });
    await call("press", { target: "Short", keys: "End" });
    expect((await fails({ target: "Short", text: "abc" })).message).toContain('holds "abcab"');
    expect([await values(), await sent()]).toEqual([["12345", "abcab"], []]);
  });

  it("keeps a number that words were to replace, takes another number, and can be emptied", async () => {
    await page.show("<input aria-label=Qty type=number value=42>");
    // The e of "seven" is taken, as the start of an exponent.
    for (const text of ["many", "seven"]) {
      const failure = await fails({ target: "Qty", text, clear: true, route: "foreground" });
      expect(failure.message).toContain('holds "42"');
      expect(await values()).toEqual(["42"]);
    }
    for (const text of ["7", "", "0.50"]) {
      expect((await call("type", { target: "Qty", text, clear: true })).data.verification).toBe("verified");
      expect(await values()).toEqual([text]);
    }
  });

  it("does not send an amount that the field has made another number of", async () => {
    await page.show(
      form(`<input aria-label=Amount value=0.00 oninput="value = (value.replace(/\\D/g, '') / 100).toFixed(2)">`),
    );
    expect((await fails({ target: "Amount", text: "1250", clear: true, submit: true })).message).toContain('"12.50"');
    expect([await values(), await sent()]).toEqual([["0.00"], []]);
  });
});

it("keeps and sends a number that the field has only grouped", async () => {
  await page.show(
    form(`<input aria-label=Amount value=10 oninput="value = Number(value.replace(/\\D/g, '')).toLocaleString('en')">`),
  );
  const { data, text } = await call("type", { target: "Amount", text: "2500", clear: true, submit: true });
  expect([data.verification, text]).toEqual(["not_performed", expect.stringContaining('holds "2,500"')]);
  await expect.poll(sent).toEqual(["2,500"]);
});

it("follows a field that the page builds anew, and says what an editor has dropped", async () => {
  await page.show(`${form(`<span oninput="innerHTML = '<input aria-label=Town value=' + event.target.value + '>'; firstChild.focus()">
    <input aria-label=Town value=old></span>`)}
    <div contenteditable role=textbox aria-label=Title onbeforeinput="textContent = ''; onbeforeinput = null">Old title</div>`);
  await call("type", { target: "Town", text: "x", clear: true, submit: true });
  await expect.poll(sent).toEqual(["x"]);
  const { data, text } = await call("type", { target: 'textbox "Title"', text: "v2" });
  expect([data.verification, text]).toEqual(["not_performed", expect.stringContaining('showed "Old title" before')]);
});

describe("a selection", () => {
  it.each([
    ["a field", '<input aria-label=Text id=text value="see you on Monday">', "text.value"],
    ["a field with an emoji", "<textarea aria-label=Text id=text>🙂 see you on Monday</textarea>", "text.value"],
    [
      "an editor",
      "<div contenteditable role=textbox aria-label=Text id=text><p>see you on <b>Monday</b></div>",
      "text.innerText",
    ],
  ])("in %s may be replaced by the same words", async (_, html, held) => {
    await page.show(html);
    await call("act", { target: 'textbox "Text"', action: "select_text", value: "Monday" });
    expect((await call("type", { text: "Monday" })).data.verification).toBe("verified");
    expect((await call("type", { text: "!" })).data.verification).toBe("verified");
    expect(await page.value(held)).toMatch(/see you on Monday!\s*$/);
  });

  it("comes back with its formatting where an editor takes only a part of the new text", async () => {
    await page.show(`<div contenteditable role=textbox aria-multiline=true aria-label=Text id=text
      onbeforeinput="return event.data !== 'x'"><p>Old <b>bold</b> start</p><p>Old end</p></div>`);
    const failure = await fails({ target: 'textbox "Text"', text: "axb", clear: true });
    expect(failure.message).toContain("its old text was put back");
    expect(await page.value("text.innerHTML")).toBe("<p>Old <b>bold</b> start</p><p>Old end</p>");
  });

  it("goes out with the failure where the field will not take it back", async () => {
    await page.show('<input aria-label=Code maxlength=3 value="longer than allowed">');
    expect(await fails({ target: "Code", text: "abcd", clear: true })).toMatchObject({
      code: "unverified",
      was: "longer than allowed",
    });
  });
});

describe("caret_after in an editor", () => {
  const start =
    "<p>🙂 Dear <b>Ann</b>, see <a href=#>the plan</a> today</p><ul><li>first point</li></ul><p>Bye now</p>";
  const words = "🙂 Dear Ann, see the plan today first point Bye now";

  it("puts the caret behind a phrase in any of its parts, and behind one that runs through several", async () => {
    await page.show(`<div contenteditable role=textbox aria-multiline=true aria-label=Text id=text>${start}</div>`);
    const beforeCaret = `(({ focusNode, focusOffset, isCollapsed }, range = new Range()) => {
      range.setStart(text, 0), range.setEnd(focusNode, focusOffset); return isCollapsed && String(range) })(getSelection())`;
    for (const value of ["Dear", "An", "see", "the pl", "Dear Ann", "Ann, see the", "plan today", "first", "Bye now"]) {
      await call("act", { target: 'textbox "Text"', action: "caret_after", value });
      await expect.poll(() => page.value(beforeCaret), { message: value }).toMatch(new RegExp(`${value}$`));
    }
    await call("act", { target: 'textbox "Text"', action: "select_text", value: "see the plan" });
    await expect.poll(() => page.value("String(getSelection())")).toBe("see the plan");
    await call("act", { target: 'textbox "Text"', action: "caret_after", value: "first" });
    await call("type", { text: " good" });
    expect(await page.value("text.innerText.replace(/\\s+/g, ' ').trim()")).toBe(words.replace("first", "first good"));
  });
});

describe("line breaks and tabs", () => {
  const chat = (box: string, sends: string) => `${box}<script>var sent = []; draft.onkeydown = (event) => {
    if (event.key === "Enter" && ${sends}) sent.push(draft.value ?? draft.innerText), event.preventDefault() }</script>`;
  const area = "<textarea id=draft aria-label=Message></textarea>";
  const editor = "<div id=draft contenteditable role=textbox aria-multiline=true aria-label=Message></div>";

  it.each([
    [area, "true", {}],
    [editor, "true", {}],
    [area, "!event.shiftKey", { method: "unicode" }],
    [area, "!event.shiftKey", { route: "background" }],
  ])("make one draft, which only submit sends: %#", async (box, sends, way) => {
    await page.show(chat(box, sends));
    await ok(stage.client, "clipboard", { action: "set", text: "the person's" });
    const { data } = await call("type", { target: "Message", text: "one\ntwo\n", ...way });
    expect([data.verification, await sent()]).toEqual(["verified", []]);
    await call("type", { target: "Message", text: "three", submit: true, ...way }).then(() =>
      expect.poll(sent).toHaveLength(1),
    );
    expect(await sent()).toEqual(["one\ntwo\nthree"]);
    expect((await ok(stage.client, "clipboard")).data.text).toBe("the person's");
  });

  it("are refused by a field of one line, which they would send or leave", async () => {
    await page.show(form("<input aria-label=User><input aria-label=Town>"));
    for (const text of ["ada\n", "ada\tYork", "one\ntwo"]) {
      expect(await fails({ target: "User", text })).toMatchObject({ code: "invalid", delivered: "no" });
    }
    expect([await values(), await sent()]).toEqual([["", ""], []]);
  });

  it("go into a field of several lines, or as keys stop where the tab leaves it", async () => {
    await page.show(form("<textarea id=draft aria-label=Letter></textarea>"));
    await call("type", { target: "Letter", text: "a\tb" });
    expect(await page.value("draft.value")).toBe("a\tb");
    const failure = await fails({ target: "Letter", text: "c\t \n", method: "unicode" });
    expect(failure).toMatchObject({ code: "unverified", message: expect.stringContaining("the rest was not sent") });
    expect(await sent()).toEqual([]);
  });
});

it("does not press, with a space, the button of a dialog that the first key has opened", async () => {
  await page.show(`<input aria-label=Name oninput="box.showModal()">
    <dialog id=box><button onclick="box.close()">Agree</button></dialog>`);
  const failure = await fails({ target: "Name", text: "Ada King", method: "unicode" });
  expect(failure).toMatchObject({ code: "interrupted", message: expect.stringContaining("Agree") });
  expect(await page.value("box.open")).toBe(true);
});

it("chooses the option to which a form's reset has put a select back", async () => {
  await page.show(`<form><select id=plan aria-label=Plan><option>Free<option>Team</select><input type=reset></form>`);
  await call("act", { target: "Plan", action: "select", value: "Team" });
  await call("click", { target: "Reset" });
  expect((await call("act", { target: "Plan", action: "select", value: "Free" })).data.verification).toBe("verified");
  expect(await page.value("plan.value")).toBe("Free");
});

describe("a field that completes", () => {
  it.each([0, 100])("sends what was typed, though the suggestion comes after %i ms", async (ms) => {
    await page.show(`${form("<input id=city aria-label=City role=combobox aria-autocomplete=inline>")}<script>
      const suggest = () => { const { length } = city.value;
        if ("Yorktown".startsWith(city.value)) city.value = "Yorktown", city.setSelectionRange(length, 8) };
      let timer;
      city.oninput = ({ inputType }) => { clearTimeout(timer);
        if (inputType === "insertText") ${ms ? `timer = setTimeout(suggest, ${ms})` : "suggest()"} }</script>`);
    expect((await call("type", { target: "City", text: "York", submit: true })).data.verification).toBe("verified");
    await expect.poll(sent).toEqual(["York"]);
  });
});

describe("a field that passes the focus on", () => {
  const boxes = (names: string[], length: number, pass: string) =>
    `${form(names.map((name) => `<input aria-label="${name}" maxlength=${length} size=2>`).join(""))}<script>
    document.forms[0].oninput = ({ target }) => {
      const next = () => target.value.length === ${length} && target.nextElementSibling.matches("input") && target.nextElementSibling.focus();
      ${pass} }</script>`;
  const digits = [1, 2, 3, 4, 5, 6].map((n) => `Digit ${n}`);

  it.each([
    ["at once", digits, "next()"],
    ["a moment later", digits, "setTimeout(next, 60)"],
    ["to boxes with other names", ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"], "next()"],
  ])("%s fills the six boxes of a code, and the answer says so", async (_, names, pass) => {
    await page.show(boxes(names, 1, pass));
    const { data, text } = await call("type", { target: names[0], text: "493817", submit: true });
    expect(data.verification).toBe("verified");
    expect(text).toContain("and the 5 boxes after it");
    await expect.poll(sent).toEqual(["4,9,3,8,1,7"]);
  });

  it("leaves none of the text in an earlier field, and tells of one that is never read", async () => {
    await page.show(`<input id=second aria-label=Second><input aria-label=First oninput="value.length === 3 && second.focus()">
      <input aria-label=Card maxlength=4 oninput="value.length === 4 && pin.focus()"><input id=pin aria-label=PIN type=password>`);
    expect((await fails({ target: "First", text: "abcdef" })).message).toContain('"Second", which is as it was again');
    expect((await values()).slice(0, 2)).toEqual(["", "abc"]);
    expect((await fails({ target: "Card", text: "12345" })).message).toContain('"PIN", which can\'t be read');
  });

  it("leaves none of the text in a field of another kind", async () => {
    await page.show(boxes(["Zip", "Town"], 5, "next()"));
    const failure = await fails({ target: "Zip", text: "12345678", submit: true });
    expect(failure.message).toContain('textbox "Town"');
    expect([await values(), await sent()]).toEqual([["12345", ""], []]);
  });
});

describe("with the focus in the address bar", () => {
  const address = async () => (await call("read", { target: 'textbox "Address and search bar"' })).data.text;

  it("types into the page's field that is the target", async () => {
    await page.show("<input aria-label=Secret type=password autofocus>");
    await waitFor(stage.client, { window, target: "Secret", state: "focused" });
    await call("press", { keys: "ctrl+l" });
    await call("type", { target: "Secret", text: "hunter2" });
    await expect.poll(values).toEqual(["hunter2"]);
    expect(await address()).not.toContain("hunter2");
  });

  it("types into the address bar where there is no target", async () => {
    await page.show("<input aria-label=Town autofocus>");
    await waitFor(stage.client, { window, target: "Town", state: "focused" });
    await call("press", { keys: "ctrl+l" });
    expect((await call("type", { text: "127.0" })).data.verification).toBe("verified");
    expect([await address(), await values()]).toEqual(["127.0", [""]]);
  });
});
