/** Lengths of time, as people write them. */
import { DeskError } from "./errors.js";
import { quote } from "./text.js";

const UNITS: [RegExp, number][] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
];
const PART = /(\d{1,9}(?:\.\d{1,9})?) ?([a-z]+) ?/gy;

/** The milliseconds in `90s`, `1h30m` or `2 hours ago`. `otherwise` names what else the caller would have taken. */
export function parseDuration(text: string, otherwise = ""): number {
  const plain = text.toLowerCase().replace(/\s+/g, " ").trim().replace(/ ago$/, "");
  let [ms, read] = [0, 0];
  for (const [part, number, unit = ""] of plain.matchAll(PART)) {
    ms += Number(number) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? Number.NaN);
    read += part.length;
  }
  if (read > 0 && read === plain.length && ms >= 0) return Math.round(ms);
  const cure = `Give each number its unit, as in "90s", "5m" or "1h30m"${otherwise && `, or pass ${otherwise}`}.`;
  throw new DeskError("invalid", `${quote(text, 30)} is not a duration. ${cure}`);
}

/** Rounds down to whole seconds. `parseDuration` reads it. */
export function durationText(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const parts = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  return Object.entries(parts).reduce((text, [unit, count]) => (count > 0 ? text + count + unit : text), "") || "0s";
}
