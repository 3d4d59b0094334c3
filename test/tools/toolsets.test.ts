import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import { listTools } from "../../src/server/mcp/listing.js";
import { chooseToolsets, TOOLSETS } from "../../src/tools/toolsets.js";

const ajv = new Ajv2020({ strict: true, allowUnionTypes: true, validateFormats: false });
const shared = { name: "shared" };
const known = {
  a: async () => ({ tools: [shared, { name: "click" }], resources: [] }),
  b: async () => ({ tools: [shared], resources: [] }),
  c: async () => ({ tools: [{ name: "click" }], resources: [] }),
} as never;

it("joins toolsets that share a tool", async () => {
  expect([...(await chooseToolsets(" A, b,a ", known)).tools.keys()]).toEqual(["shared", "click"]);
});

it.each([
  ["a,c", 'The toolsets a and c both define "click"'],
  ["a,constructor", 'There is no toolset "constructor". Choose from: a, b, c.'],
  [",", "No toolset is named"],
])("refuses %s", async (list, message) => {
  await expect(chooseToolsets(list, known)).rejects.toThrow(message);
});

function* nodes(schema) {
  yield schema;
  for (const child of [...Object.values(schema.properties ?? {}), ...(schema.items ? [schema.items] : [])]) {
    yield* nodes(child);
  }
}

describe.each(Object.keys(TOOLSETS))("what hosts get of %s", async (name) => {
  const tools = listTools((await chooseToolsets(name)).tools.values(), { structured: true, readOnly: false });

  it.each(tools)("$name has a plain schema within their limits", (tool) => {
    for (const schema of [tool.inputSchema, tool.outputSchema ?? {}]) expect(() => ajv.compile(schema)).not.toThrow();
    expect(tool.name).toMatch(/^\w{1,40}$/);
    expect(tool.description.length).toBeLessThanOrEqual(1024);
    expect(JSON.stringify(tool.inputSchema).length).toBeLessThan(5000);
    expect(JSON.stringify(tool.inputSchema)).not.toMatch(/"(anyOf|oneOf|allOf|\$ref|prefixItems)"/);
    expect(JSON.stringify(tool)).not.toMatch(/draft-07|9007199254740991/);
    for (const node of nodes(tool.inputSchema)) expect(node.type).toBeTypeOf("string");
    for (const node of [...nodes(tool.inputSchema), ...nodes(tool.outputSchema ?? {})]) {
      expect(node.type === "array").toBe("items" in node);
    }
  });
});

it("keeps the default instructions under 2 KB", async () => {
  expect(Buffer.byteLength((await chooseToolsets("core,mimo,automate")).instructions)).toBeLessThan(2048);
});
