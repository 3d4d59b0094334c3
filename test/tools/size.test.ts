import { expect, it } from "vitest";
import { listTools } from "../../src/server/mcp/listing.js";
import { chooseToolsets } from "../../src/tools/toolsets.js";

it("lists core in under 16,000 characters, and teaches the default tools in under 2 KB", async () => {
  const tools = listTools((await chooseToolsets("core")).tools.values(), { structured: false, readOnly: false });
  expect(JSON.stringify({ tools }).length).toBeLessThan(16_000);
  expect(Buffer.byteLength((await chooseToolsets("core,mimo")).instructions)).toBeLessThan(2048);
});
