import { expect, it } from "vitest";
import { listTools } from "../../src/server/mcp/listing.js";
import { chooseToolsets, TOOLSETS } from "../../src/tools/toolsets.js";

it("lists core in under 20,000 characters, and teaches the default tools in under 2 KB", async () => {
  const tools = listTools((await chooseToolsets("core")).tools.values(), { structured: false, readOnly: false });
  expect(JSON.stringify({ tools }).length).toBeLessThan(20_000);
  expect(Buffer.byteLength((await chooseToolsets("core,mimo,automate")).instructions)).toBeLessThan(2048);
});

it.each(Object.keys(TOOLSETS))("describes every argument of %s", async (name) => {
  const tools = listTools((await chooseToolsets(name)).tools.values(), { structured: false, readOnly: false });
  const bare = tools.flatMap(({ name, inputSchema }) =>
    Object.entries(inputSchema.properties).flatMap(([argument, schema]) =>
      schema.description ? [] : `${name}.${argument}`,
    ),
  );
  expect(bare).toEqual([]);
});
