import fc from "fast-check";
import { expect, it } from "vitest";
import { failureReply, seal } from "../../../src/tools/kit/result.js";
import { DeskError } from "../../../streams/errors.js";

it("makes every key and value well formed, and changes nothing else", () => {
  const text = fc.string({ unit: fc.constantFrom("\ud83e", "\udd14", "\\", "ud83e", '"', "a", "🙂") });
  const mended = (key: string, value: string) => {
    expect(seal({ [key]: [value] })).toEqual({ [key.toWellFormed()]: [value.toWellFormed()] });
  };
  fc.assert(fc.property(text, text, mended), { seed: 1, numRuns: 500 });
});

it("leaves no half of a pair inside a failure's JSON", () => {
  const error = new DeskError("not_found", "No such.", { data: { candidates: ["a\ud83e"] } });
  expect(JSON.parse(failureReply(error).text).candidates).toEqual(["a\ufffd"]);
});

it("counts a result's size in bytes", () => {
  expect(seal({ text: "a".repeat(8_000_000) }).text).toHaveLength(8_000_000);
  expect(() => seal({ text: "好".repeat(3_000_000) })).toThrow("8.6 MiB");
});
