import { expect, it } from "vitest";
import { chooseToolsets, TOOLSETS } from "../../src/tools/toolsets.js";
import { referencePage } from "./reference.js";

// Compiling the toolsets can take a busy machine longer than a test may.
await chooseToolsets("core");

it.each(Object.keys(TOOLSETS))("has a current reference of %s (else run npm run docs)", async (name) => {
  const { tools, resources, ...rest } = await chooseToolsets(name);
  const page = referencePage(name, { ...rest, tools: [...tools.values()], resources: [...resources.values()] });
  await expect(page).toMatchFileSnapshot(`../../docs/tools/${name}.md`);
});
