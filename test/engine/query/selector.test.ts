import fc from "fast-check";
import { expect, it } from "vitest";
import { containing, matching, parseSelector, select } from "../../../src/engine/query/selector.js";
import { elementLine } from "../../../src/engine/render/lines.js";
import { best, likeliest } from "../../../src/engine/windows/names.js";
import { flat, viewOf } from "../../streams/mirror/application.js";
import { SEEDED } from "../../support/marbles.js";

const control = (role, name, id, more = {}) => [role, name, { id, actions: ["invoke"], ...more }];
const among = (...children) => flat(viewOf(...children)).map((view) => ({ view }));
const candidates = among(
  ["text", "Save", { id: "label" }],
  control("button", "Save", "save"),
  control("button", "Save As…", "as"),
  control("button", "Résumé\u200b  now", "accent"),
  control("button", "Menu", "menu button"),
  control("menu", "File", "file"),
  control("button", "Tab width", "width"),
  control("link", "Help", "help 1"),
  control("link", "Help", "help 2"),
  ["text", "Press button Next to go on", { id: "advice" }],
  control("button", "Next", "next"),
  control("button", "*", "times"),
  control("button", "C:\\new\\table", "path"),
  control("checkbox", "Agree", "agree", { states: ["checked"] }),
  ["textbox", "Town:", { id: "town", value: "Paris", editable: true }],
);
const ids = (found) => found.map(({ view }) => view.id);

it.each([
  ["Save", ["save"]],
  ["button Next", ["next"]],
  ['  "SAVE" ', ["save"]],
  ['text "Save"', ["label"]],
  ["Button save as", ["as"]],
  ["Save As...", ["as"]],
  ["resume now", ["accent"]],
  ["menu", ["file"]],
  ["Menu", ["menu button"]],
  ["tab width", ["width"]],
  ["textbox", ["town"]],
  ["Town", ["town"]],
  ["Help", ["help 1", "help 2"]],
  ["*", ["times"]],
  ['"C:\\\\new\\\\table"', ["path"]],
  ['"C:\\new\\table"', ["path"]],
  ['checkbox "Agree" checked', ["agree"]],
  ['textbox "Town:" ="Paris"', ["town"]],
  ['link "Save"', []],
  ["e2", ["save"]],
  ['e2 button "Save" @10,-20 30x40', ["save"]],
  ['e2 button "Save" in row "Invoice 7"', ["save"]],
  ['e2 button "Save" focused', []],
  ['e2 link "Save"', []],
  ["e2 enabled", ["save"]],
  ['button "Sav"', []],
  ['button "Save A"…', ["as"]],
  ['button "Save As"', ["as"]],
  ['checkbox "Agree" unchecked', []],
  ['checkbox "Agree" checked disabled', []],
  ["checkbox checked", ["agree"]],
  ["checkbox Agree checked", ["agree"]],
  ["button Save disabled", []],
  ['textbox "Town" ="Par"', []],
  ['textbox "Town" ="Par"…', ["town"]],
  ['textbox "Town" =""', []],
  ['textbox="paris"', ["town"]],
  ['Town ="Paris"', ["town"]],
  ['textbox "Town" (5 characters)', []],
  ['button "Save" ocr', []],
  ["e999", []],
])("selects by %s", (text, expected) => expect(ids(select(candidates, parseSelector(text)))).toEqual(expected));

it("takes no piece of a number for the number", () => {
  const rows = among(control("cell", "Invoice 70", "70"), control("cell", "Invoice 18 of 8 May", "18"));
  const found = (text) => ids(select(rows, parseSelector(text)));
  expect(["Invoice 7", "0", "Invoice 18", "8"].map(found)).toEqual([[], [], ["18"], ["18"]]);
});

it.each([
  ["10", "100", false],
  ["10", "10.5", false],
  ["5", "10,5", false],
  ["529", "$4,529.07", false],
  ["$4,529", "$4,529.07", false],
  ["4,529.07", "$4,529.07.", true],
  ["10", "100 or 10.", true],
  ["2", "1,2,3", true],
  ["192.168", "192.168.0.1", true],
])("finds the text %s in %s: %s", (text, shown, isThere) => {
  const own = among(["text", shown]);
  expect([containing(own, text).length, matching(own, text).length]).toEqual([Number(isThere), Number(isThere)]);
});

it.each([
  'button "Save" greyed',
  'button "Save" disabled please',
  'button "Save',
  'button "Save" "As"',
  'slider "Volume" =30',
  '"Volume" =30',
  '"Save" disabled now',
  'button "Save" @10,20 30x40',
  'button "Delete" in row "Invoice 7"',
  'e2 "Save" soon',
  'row "a" > button "b" #0',
  Array(6).fill('group "a"').join(" > "),
])("refuses %s, which it would not understand whole", (text) => {
  expect(() => parseSelector(text)).toThrow(expect.objectContaining({ code: "invalid" }));
});

it("takes a message with quotes in it for text", () => {
  const own = among(["text", 'Error: "a.txt" not found', { id: "own" }]);
  for (const text of ['"a.txt" not found', 'Error: "a.txt"']) expect(ids(matching(own, text))).toEqual(["own"]);
});

it("takes no label for its disabled button, and no withheld value for an empty one", () => {
  const own = among(
    ["group", "Form", {}, ["text", "Send"]],
    control("button", "Send", "send", { states: ["disabled"] }),
    ["textbox", "Key", { states: ["password"] }],
  );
  for (const text of ['"Send" enabled', 'textbox =""'])
    expect([select(own, parseSelector(text)), matching(own, text)], text).toEqual([[], []]);
});

it("refuses a target or text with nothing to see", () => {
  const invalid = expect.objectContaining({ code: "invalid" });
  for (const text of ["", " \n", "\u200b"]) expect(() => parseSelector(text)).toThrow(invalid);
  expect(() => containing(candidates, "\u200b")).toThrow(invalid);
});

it("looks for plain text in values too", () => {
  expect(ids(containing(candidates, "PARIS"))).toEqual(["town"]);
  expect(ids(matching(candidates, '"paris"'))).toEqual(["town"]);
  expect(ids(matching(candidates, 'button "save"'))).toEqual(["save"]);
  expect(ids(matching(candidates, "button save"))).toEqual(["save", "as"]);
  expect(ids(containing(candidates, "Town: Paris"))).toEqual(["town"]);
  expect(ids(matching(candidates, 'textbox ="Rome"'))).toEqual([]);
});

it("finds any element by what the map prints of it", () => {
  const names = fc.oneof(fc.string({ unit: "binary" }), fc.string({ maxLength: 300, size: "max" }));
  const check = (name) => {
    const own = among(control("button", name, "own"));
    const line = elementLine(own[0].view);
    expect(ids(select(own, parseSelector(line)))).toEqual(["own"]);
    expect(ids(select(own, parseSelector(line.replace(/^e\d+ /, ""))))).toEqual(["own"]);
  };
  fc.assert(fc.property(names, check), SEEDED);
});

it("keeps all that tie for the best, and offers the nearest names", () => {
  expect(best([0, 2, 1, 2], (score) => score)).toEqual([2, 2]);
  expect(best([0, 0], (score) => score)).toEqual([]);
  expect(likeliest(["", "Cancel", "Preferences", "Print"], (name) => name, "prefrences", 1)).toEqual(["Preferences"]);
});
