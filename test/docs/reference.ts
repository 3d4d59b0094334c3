/** Writes a toolset's reference page from its schemas. */
import { plainSchema, type Schema } from "../../src/base/values/json-schema.js";
import type { Tool, Toolset } from "../../src/tools/kit/tool.js";

const code = (value: unknown) => `\`${typeof value === "string" && value !== "" ? value : JSON.stringify(value)}\``;
const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

function range(low: unknown, high: unknown, unit = "") {
  if (low === undefined && high === undefined) return [];
  if (low === high) return [`${low}${unit}`];
  if (high === undefined) return [`${low}${unit} or more`];
  return [low === undefined ? `up to ${high}${unit}` : `${low} to ${high}${unit}`];
}

function takes(schema: Schema): string {
  if (schema.enum) return schema.enum.map(code).join(", ");
  const { type = "any", items, minimum, maximum, minLength, maxLength, minItems, maxItems } = schema;
  if (items) return [`list of (${takes(items)})`, ...range(minItems, maxItems, " items")].join(", ");
  return [type, ...range(minimum, maximum), ...range(minLength, maxLength, " long")].join(", ");
}

function section(tool: Tool): string[] {
  const { properties = {}, required = [] } = plainSchema(tool.input);
  const rows = Object.entries(properties)
    .filter(([name]) => !tool.unlisted?.includes(name))
    .map(([name, schema]) => {
      const preset = required.includes(name) ? "required" : "default" in schema ? code(schema.default) : "";
      return row([code(name), takes(schema), preset, schema.description ?? ""]);
    });
  const fields = Object.keys((tool.output && plainSchema(tool.output).properties) ?? {});
  return [
    `## ${code(tool.name)}`,
    tool.description,
    ...(rows.length > 0 ? [["| Argument | Takes | Default | Meaning |", "|---|---|---|---|", ...rows].join("\n")] : []),
    ...(fields.length > 0 ? [`Fields with \`--structured\`: ${fields.map(code).join(", ")}.`] : []),
  ];
}

export function referencePage(name: string, { tools, resources, templates = [], prompts = [] }: Toolset): string {
  const listed = [...resources, ...templates.map((each) => ({ ...each, uri: each.uriTemplate }))].map(
    ({ uri, description }) => row([code(uri), description]),
  );
  const asked = prompts.map(({ name, input, description }) =>
    row([code(name), Object.keys(input.shape).map(code).join(", "), description]),
  );
  const parts = [
    `# The ${code(name)} toolset`,
    `\`deskwatch serve --tools ${name}\`. This page is generated from the schemas by \`npm run docs\`.`,
    ...tools.flatMap(section),
    ...(listed.length > 0 ? ["## Resources", ["| Resource | Holds |", "|---|---|", ...listed].join("\n")] : []),
    ...(asked.length > 0
      ? ["## Prompts", ["| Prompt | Arguments | Asks to |", "|---|---|---|", ...asked].join("\n")]
      : []),
  ];
  return `${parts.join("\n\n")}\n`;
}
