import fc from "fast-check";
import { expect, it } from "vitest";
import { PROPERTIES, parseDescription } from "../../../../src/tools/compat/autoit/description.js";
import { titleMatches } from "../../../../src/tools/compat/autoit/find-window.js";
import { filterBy, toRegExp } from "../../../../src/tools/compat/autoit/pattern.js";
import { SEEDED } from "../../../support/marbles.js";

it.each([
  ["[TITLE:My Window; CLASS:My Class; INSTANCE:2]", { TITLE: "My Window", CLASS: "My Class", INSTANCE: 2 }],
  ["[ class : Notepad ;] ", { CLASS: "Notepad" }],
  ["[TITLE:a;;b;;; X:-5]", { TITLE: "a;b;", X: -5 }],
  ["[TITLE:C:\\a [1].txt]", { TITLE: "C:\\a [1].txt" }],
  ["\ufeff [CLASS:Notepad]\r\n", { CLASS: "Notepad" }],
  ["[ACTIVE]", { ACTIVE: true }],
  ["[LAST; W:10]", { LAST: true, W: 10 }],
  ["[REGEXPTITLE:(?i)^un[a-z]+]", { REGEXPTITLE: /^un[a-z]+/i }],
  ["[HANDLE:65636]", { HANDLE: 65_636 }],
  ["[HANDLE:0x00010064]", { HANDLE: 65_636 }],
  ["[HANDLE:0000000000010064]", { HANDLE: 65_636 }],
  ...["Notepad", "", "[1] Inbox", "[Active] Chat", "[Untitled]", "[Draft: 2]", "["].map((title) => [title, undefined]),
])("reads the title %j", (text, wanted) => expect(parseDescription(text, "title")).toEqual(wanted));

it.each([
  ["title", "[CLASS:Notepad", 15, "closing ]"],
  ["title", "  [TITEL:x]", 4, "expected one of TITLE"],
  ["title", "[TITEL:x]", 2, "expected one of TITLE"],
  ["title", "[TITLE:a; b]", 11, "written twice"],
  ["title", "[CLASS:a; class:b]", 11, "given twice"],
  ["title", "[CLASS]", 2, "needs a colon"],
  ["title", "[REGEXPTITLE:(a]", 14, "Unterminated group"],
  ["title", "[REGEXPTITLE:\\p{L}]", 14, "not supported"],
  ["title", "[HANDLE:big]", 9, "HANDLE takes"],
  ["control", "[CLASS:Edit; INSTANCE:0]", 23, "from 1"],
  ["control", "[ID:one]", 5, "whole number"],
  ["control", "[TITLE:x]", 2, "expected one of ID"],
])("refuses the %s %j at %i", (what, text, position, why) => {
  expect(() => parseDescription(text, what)).toThrow(`At position ${position} of the ${what}`);
  expect(() => parseDescription(text, what)).toThrow(why);
});

it("gives back any properties, however they are spaced", () => {
  const value = fc.string({ unit: fc.constantFrom(...";:[] a&日\\") }).map((text) => text.trim());
  const model = { CLASS: value, TEXT: value, NAME: value, ID: fc.integer(), INSTANCE: fc.integer({ min: 1 }) };
  const roundTrip = (wanted, gap) => {
    const parts = Object.entries(wanted).map(([key, each]) => `${key}${gap}:${gap}${`${each}`.replaceAll(";", ";;")}`);
    expect(parseDescription(`[${parts.join(`${gap};${gap}`)}]`, "control")).toEqual({ ...wanted });
  };
  fc.assert(fc.property(fc.record(model, { requiredKeys: ["TEXT"] }), fc.constantFrom("", " "), roundTrip), SEEDED);
});

it("reads any noise, or refuses it with a position", () => {
  const pieces = [
    ..."[];;:: (\\*1\n😀",
    "0x",
    "(?i)",
    "[:alpha:]",
    "__proto__",
    ...PROPERTIES.title,
    ...PROPERTIES.control,
  ];
  const noise = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 8 });
  const outcomes = new Set();
  const survives = (what, first, rest, end) => {
    const text = `[${first}${rest}${end}`;
    let keys = [];
    try {
      const found = parseDescription(text, what);
      keys = Object.keys(found ?? {});
      outcomes.add(found ? "described" : "plain");
    } catch ({ code, data }) {
      outcomes.add(code);
      expect(data.position >= 1 && data.position <= text.length + 1, text).toBe(true);
    }
    expect(PROPERTIES[what]).toEqual(expect.arrayContaining(keys));
  };
  const parts = [
    ["title", "control"],
    ["", "CLASS:", "REGEXPTITLE:", "HANDLE:"],
  ].map((each) => fc.constantFrom(...each));
  fc.assert(fc.property(...parts, noise, fc.constantFrom("", "]"), survives), { ...SEEDED, numRuns: 5000 });
  expect([...outcomes].sort()).toEqual(["described", "invalid", "plain"]);
});

it.each([
  ["Untitled", [1, 2, 4, -1, -2, -4]],
  ["Notepad", [2, -2]],
  ["untitled - NOTEPAD", [-1, -2, -3, -4]],
  ["Untitled - Notepad", [1, 2, 3, 4, -1, -2, -3, -4]],
])("finds Untitled - Notepad as %j in the modes %j", (title, modes) => {
  expect([1, 2, 3, 4, -1, -2, -3, -4].filter((mode) => titleMatches("Untitled - Notepad", title, mode))).toEqual(modes);
});

it("takes PCRE's spellings, and stops an expression that would never end", () => {
  const keep = (source, ...texts) => filterBy(texts, (text) => text, toRegExp(source));
  expect(keep("\\A\\Qa.b\\E\\h[[:digit:]]+\\z", "a.b 12", "axb 12", "a.b 12x")).toEqual(["a.b 12"]);
  expect(() => keep("^(a+)+$", `${"a".repeat(60)}b`)).toThrow("takes too long");
  expect(keep("(?i)A", "a")).toEqual(["a"]);
});
