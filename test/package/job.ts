import { expect } from "vitest";
import type { Connection } from "../support/product.js";
import { ok } from "../support/results.js";

/** What every copy must do: start a program, map it, act on it, and read its pixels. */
export async function expectMainJob(client: Connection): Promise<void> {
  expect((await ok(client, "launch", { command: "galculator" })).text).toContain('button "7"');
  await ok(client, "click", { target: 'button "7"' });
  expect((await ok(client, "click", { target: 'button "4"' })).text).toContain('="74"');
  expect((await ok(client, "ocr", { window: "galculator" })).data.text).toContain("Calculator");
}
