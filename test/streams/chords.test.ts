import fc from "fast-check";
import { expect, it } from "vitest";
import { blockedAmong, chordText, MAX_CHORDS, parseChords } from "../../streams/chords.js";
import { NAMED_KEYS } from "../../streams/ports.js";
import { SEEDED } from "../support/marbles.js";

it.each([
  ["ctrl+a Delete", "Control+a Delete"],
  [" CTRL+SHIFT+T\n", "Control+Shift+t"],
  ["Ctrl + Alt + del", "Control+Alt+Delete"],
  ["ctrl++ + ctrl+- ctrl+plus", "Control++ + Control+- Control++"],
  ["Page_Down page-up ArrowLeft esc f12", "PageDown PageUp Left Escape F12"],
  ["win ctrl+ctrl+É", "Meta Control+é"],
])("reads %j", (text, expected) => expect(parseChords(text).map(chordText).join(" ")).toBe(expected));

it.each(["", "ctrl+", "hello", "a+b", "F25", "\u0007", "constructor", "a ".repeat(MAX_CHORDS + 1)])(
  "refuses bad keys, case %#",
  (text) => expect(() => parseChords(text)).toThrow(expect.objectContaining({ code: "invalid" })),
);

it("blocks a chord however it is spelled, and with more keys down", () => {
  const list = ["win+l", "ctrl+alt+Delete"];
  const blocked = (text) => parseChords(text).some(({ modifiers, key }) => blockedAmong([...modifiers, key], list));
  expect(blockedAmong(["l", "RightMeta"], list)).toBe("Meta+l");
  expect(blockedAmong(["RightControl", "Alt", "NumpadDecimal"], list)).toBe("Control+Alt+Delete");
  expect(["Super+L", "shift+cmd+l", "alt+control+del"].map(blocked)).toEqual([true, true, true]);
  expect(["l", "win", "ctrl+Delete"].map(blocked)).toEqual([false, false, false]);
});

it("reads what it prints, and fails on anything else as invalid", () => {
  const chord = fc.record({
    modifiers: fc.shuffledSubarray(["Control", "Alt", "Shift", "Meta"]),
    key: fc.constantFrom(...NAMED_KEYS, ..."a+-_ßя7"),
  });
  const roundTrip = (chords) => expect(parseChords(chords.map(chordText).join(" "))).toEqual(chords);
  fc.assert(
    fc.property(fc.array(chord, { minLength: 1 }), (chords) => void roundTrip(chords)),
    SEEDED,
  );
  const check = (text) => {
    try {
      return parseChords(text).length > 0;
    } catch (error) {
      return error.code === "invalid";
    }
  };
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("ctrl", "+", " ", "a", "-", "\ud800", "İ") }), check),
    SEEDED,
  );
});
