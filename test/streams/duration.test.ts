import fc from "fast-check";
import { expect, it } from "vitest";
import { durationText, parseDuration } from "../../streams/duration.js";
import { SEEDED } from "../support/marbles.js";

it.each(
  Object.entries({
    "90s": 90,
    "5m": 300,
    "2h": 7200,
    "1h30m": 5400,
    "1H 30 min": 5400,
    "1.5 hours ago": 5400,
    "500ms": 0.5,
  }),
)("reads %s", (text, seconds) => expect(parseDuration(text)).toBe(seconds * 1000));

it.each(["", "90", "1h30", "-5m", "5 months", "m", "5m!", "yesterday"])("refuses %j, and shows what it takes", (text) =>
  expect(() => parseDuration(text)).toThrow(/is not a duration.*"1h30m"/),
);

it("reads what it writes", () => {
  const roundTrip = (ms) => void expect(parseDuration(durationText(ms))).toBe(ms - (ms % 1000));
  fc.assert(fc.property(fc.nat(), roundTrip), SEEDED);
});
