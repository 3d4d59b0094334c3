import { readFileSync } from "node:fs";
import { expect, it } from "vitest";

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

it("has a row for each error code, and for no other", () => {
  const [union = ""] = /type ErrorCode =[^;]+/.exec(read("streams/errors.ts")) ?? [];
  const codes = [...union.matchAll(/"(\w+)"/g)].map(([, code]) => code);
  const rows = read("docs/troubleshooting.md").match(/^\| `[^|]+/gm) ?? [];
  expect(codes).toContain("stale");
  expect(rows.join(" ").match(/\w+/g)?.sort()).toEqual(codes.sort());
});
