/** Windows opens a file under a name in any case, and lists it under one. The listing here is in lower case. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { writeFlow } from "../../../src/tools/automate/flows/files.js";

vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  return { ...fs, readdirSync: (folder: string) => fs.readdirSync(folder).map((name) => name.toLowerCase()) };
});

it("keeps a flow that is replaced under a name in another case", () => {
  const folder = mkdtempSync(join(tmpdir(), "flows-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const target of ["First", "Second"])
    writeFlow(folder, "Build", { inputs: {}, steps: [{ tool: "click", target }] });
  expect(readFileSync(join(folder, "Build.json.old"), "utf8")).toContain("First");
});
