import { expect, it } from "vitest";
import { listTools } from "../../../../src/server/mcp/listing.js";
import { autoitToolset } from "../../../../src/tools/compat/autoit/index.js";
import { describeDialect, readDialect } from "../../../support/dialect.js";

const dialect = readDialect("autoit");

describeDialect(dialect, autoitToolset.tools, { ignoresUnknown: true });

it("marks as destructive all that the original does not mark read-only", () => {
  const listed = listTools(autoitToolset.tools, { structured: false, readOnly: false });
  expect(listed).toHaveLength(51);
  for (const { name, annotations } of listed) {
    expect(annotations.destructiveHint === true, name).toBe(!dialect.tools[name].readOnly);
  }
});
