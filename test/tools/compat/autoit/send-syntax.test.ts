import fc from "fast-check";
import { expect, it } from "vitest";
import { KEY_NAMES } from "../../../../src/tools/compat/autoit/key-names.js";
import { MAX_KEYSTROKES, parseSend } from "../../../../src/tools/compat/autoit/send-syntax.js";
import { SEEDED } from "../../../support/marbles.js";

const word = (stroke) =>
  stroke.text !== undefined
    ? JSON.stringify(stroke.text)
    : stroke.lock
      ? `${stroke.lock}=${stroke.on}`
      : [...stroke.modifiers, stroke.key].join("+") + (stroke.only ? `:${stroke.only}` : "");
const read = (source, raw = false) => parseSend(source, raw).map(word).join(" ");

it.each([
  ["", ""],
  ["Some text!a", '"Some text" Alt+a'],
  ["^!+#x", "Control+Alt+Shift+Meta+x"],
  ["^A^a", "Control+Shift+a Control+a"],
  ["Hell+o", '"Hell" Shift+o'],
  ["{!}{#}{+}{^}{{}{}}}", '"!#+^{}}"'],
  ["{ENTER 3}{enter 0}", "Enter Enter Enter"],
  ["+{TAB 2}x", 'Shift+Tab Shift+Tab "x"'],
  ["{S 3}{} 2}", '"SSS}}"'],
  ["{SHIFTDOWN}a{SHIFTUP}{RWINDOWN}", 'Shift:down "a" Shift:up RightMeta:down'],
  ["{a down}{a UP}{LEFT down}", "a:down a:up Left:down"],
  ["{NumLock on}{CAPSLOCK off}{SCROLLLOCK toggle}", "NumLock=true CapsLock=false ScrollLock"],
  ["{ASC 065}{ASC 130}{ASC 0128}{ASC 0233}{ASC 255}{ASC 2709}{ASC 0x1F600}", '"Aé€é\u00a0ક😀"'],
  ["{BS}{DEL}{PGDN}{APPSKEY}{NUMPAD7}{VOLUME_UP}{F11}", "Backspace Delete PageDown ContextMenu Numpad7 VolumeUp F11"],
  ["a\r\nb\rc^\n^ ", '"a\\nb\\nc" Control+Enter Control+Space'],
  ["^{+}😀", 'Control++ "😀"'],
])("reads %j", (source, strokes) => expect(read(source)).toBe(strokes));

it.each([
  ["Hello!", 6, "write {!}"],
  ["ab{ENTER", 3, "not closed"],
  ["{}", 1, "not closed"],
  ["x{ENTRE}", 3, "no key of this name"],
  ["{TAB  many}", 7, "expected a count"],
  ["{TAB -1}", 6, "expected a count"],
  ["{ENTER on}", 8, "expected a count"],
  ["{SHIFTDOWN 2}", 12, "takes nothing"],
  ["{ASC 7}", 6, "printable"],
  ["{ASC 0xD800}", 6, "printable"],
  ["ab\u0003", 3, "no key gives"],
  ["a\ud83d", 2, "no key gives"],
  [`a{b ${MAX_KEYSTROKES}}`, 2, "more than"],
  [`{b ${"9".repeat(400)}}`, 1, "more than"],
])("refuses %j at %i", (source, position, why) => {
  expect(() => read(source)).toThrow(new RegExp(`^At position ${position} of`));
  expect(() => read(source)).toThrow(why);
});

const text = fc.string({
  unit: fc.oneof(fc.constantFrom(..."^!+#{} \n\t"), fc.constantFrom(..."aZ9é日😀")),
  minLength: 1,
});

it("gives back any text, raw or with its special characters in braces", () => {
  const roundTrip = (wanted) => {
    expect(parseSend(wanted, true)).toEqual([{ text: wanted }]);
    expect(parseSend(wanted.replace(/[\^!+#{}]/g, "{$&}"), false)).toEqual([{ text: wanted }]);
  };
  fc.assert(fc.property(text, roundTrip), SEEDED);
});

it("gives each named key its own modifiers and count", () => {
  const PREFIXES = { "^": "Control", "!": "Alt", "+": "Shift", "#": "Meta" };
  const key = fc.tuple(
    fc.shuffledSubarray(Object.keys(PREFIXES)),
    fc.constantFrom(...KEY_NAMES),
    fc.nat(4),
    fc.boolean(),
  );
  const spelt = (keys) => {
    const source = keys.map(
      ([marks, [name], times, lower]) => `${marks.join("")}{${lower ? name.toLowerCase() : name} ${times}}`,
    );
    const wanted = keys.flatMap(([marks, [, key], times]) =>
      Array(times).fill({ key, modifiers: marks.map((mark) => PREFIXES[mark]) }),
    );
    expect(parseSend(source.join(""), false)).toEqual(wanted);
  };
  fc.assert(fc.property(fc.array(key), spelt), SEEDED);
});

it("reads any noise, or refuses it with a position and without repeating it", () => {
  const pieces = [
    ..."{}{}^!+# 09a\r\n\0😀",
    "\udc00",
    "ASC ",
    "0x",
    "down",
    "on",
    "TAB",
    "NUMLOCK",
    "ALTUP",
    "hunter2",
    "constructor",
  ];
  const noise = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14 });
  const outcomes = new Set();
  const survives = (source) => {
    let strokes = [];
    try {
      strokes = parseSend(source, false);
      outcomes.add("read");
    } catch ({ code, message, data }) {
      outcomes.add(code);
      expect(data.position >= 1 && data.position <= source.length && !message.includes("hunter2"), source).toBe(true);
    }
    expect(strokes.map(word).join(""), source).not.toMatch(/undefined|\\u00|\\ud|\\r/);
  };
  fc.assert(fc.property(noise, survives), { ...SEEDED, numRuns: 5000 });
  expect([...outcomes].sort()).toEqual(["invalid", "read"]);
});
