import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import { plainSchema } from "../../base/values/json-schema.js";
import { asTask, type Tool } from "../../tools/kit/tool.js";

export interface ListingOptions {
  structured: boolean;
  readOnly: boolean;
  /** The client knows tasks. */
  tasks?: boolean;
}

function describe(tool: Tool, { structured, readOnly, tasks }: ListingOptions): ListedTool {
  const input = plainSchema((tasks ? asTask(tool) : tool).input);
  const listed = Object.entries(input.properties ?? {}).filter(([name]) => !tool.unlisted?.includes(name));
  const reads = readOnly || tool.effect === "reads";
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: { ...input, properties: Object.fromEntries(listed) } as ListedTool["inputSchema"],
    ...(structured && tool.output && { outputSchema: plainSchema(tool.output) as ListedTool["outputSchema"] }),
    // The SDK leaves this out for 2026-07-28.
    ...(tasks && tool.task && { execution: { taskSupport: "optional" } }),
    // What a click does is up to the application. The other hints are as MCP presumes: not idempotent, an open world.
    annotations: reads ? { readOnlyHint: true } : { readOnlyHint: false, destructiveHint: true },
  };
}

export function listTools(tools: Iterable<Tool>, options: ListingOptions): ListedTool[] {
  return [...tools].filter((tool) => !options.readOnly || tool.effect !== "changes").map((t) => describe(t, options));
}
