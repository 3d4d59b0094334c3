/** What the tests of flows share. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ok } from "../../../support/results.js";

export function writeFlow(home: string, name: string, flow: object | string) {
  mkdirSync(join(home, "flows"), { recursive: true });
  writeFileSync(join(home, "flows", `${name}.json`), typeof flow === "string" ? flow : JSON.stringify(flow));
}

/** Saves what the client has done, and gives the steps without what they saw. */
export async function saved(client, args: object = {}) {
  const { data } = await ok(client, "flow", { action: "save", name: "job", ...args });
  return data.flow.steps.map(({ seen: _, window: __, ...step }) => step);
}
