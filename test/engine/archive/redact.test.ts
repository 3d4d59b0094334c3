import { expect, it } from "vitest";
import { editablesIn, safeDiff } from "../../../src/engine/archive/redact.js";

const view = (ref, role, more = {}) => ({ ref, role, name: "", states: [], children: [], ...more });
const window = { id: "1", title: "Editor", app: "editor" };

it("keeps all that could have been typed out of a diff, and the rest in", () => {
  const editor = view("e2", "document", { editable: true, children: [view("e3", "heading")] });
  const root = view("e0", "window", {
    children: [editor, view("e4", "combobox", { editable: true }), view("e5", "slider")],
  });
  const changes = [
    { op: "removed", ref: "e7", role: "textbox", name: "Comment" },
    { op: "removed", ref: "e8", role: "link", name: "secret one", parent: "e7" },
    { op: "changed", ref: "e3", role: "heading", name: "secret two", was: { name: "secret three" } },
    { op: "changed", ref: "e4", role: "combobox", name: "City", value: "secret four", was: { length: 0 } },
    { op: "added", ref: "e6", role: "text", name: "secret five", ocr: true },
    { op: "added", ref: "e9", role: "textbox", name: "PIN", length: 4, states: ["password"] },
    { op: "changed", ref: "e5", role: "slider", name: "Volume", value: "30", was: { value: "20" } },
    { op: "changed", ref: "e10", role: "textbox", name: "Sum", value: "84", states: ["readonly"], was: { value: "7" } },
  ];
  const focus = { kind: "focus", window, element: { ref: "e3", role: "heading", name: "secret two" } };
  expect(safeDiff([{ kind: "ui", window, changes }, focus] as never, editablesIn([root as never]))).toEqual([
    {
      kind: "ui",
      lines: [
        'in window 1 "Editor"',
        '- e7 textbox "Comment"',
        "- e8 link",
        '~ e4 combobox "City" (11 characters)',
        "+ e6 text ocr",
        '+ e9 textbox "PIN" password',
        '~ e5 slider "Volume" ="30"',
        '~ e10 textbox "Sum" ="84"',
      ],
    },
    { kind: "focus", lines: ['focus window 1 "Editor" editor e3 heading'] },
  ]);
});

it("keeps a notification's sender, but not its words", () => {
  const told = { kind: "announcement", source: "notification", app: "Mail", text: "Your code is 123456" } as const;
  expect(safeDiff([told], editablesIn([]))).toEqual([{ kind: "announcement", lines: ['notification from "Mail" ""'] }]);
});

it("bounds a diff of many events, and counts the rest", () => {
  const events = Array(1000).fill({
    kind: "announcement",
    source: "live_region",
    window,
    app: "editor",
    text: "Saved",
  });
  const lines = safeDiff(events, editablesIn([])).flatMap(({ lines }) => lines);
  expect([lines.length, lines.at(-1)]).toEqual([171, "and 830 more lines"]);
});
