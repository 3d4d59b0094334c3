/** What programs may rely on, a line for each thing. `npm run docs` adds lines to surface.txt, and never drops one. */
import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { expect, it } from "vitest";
import { settingsSchema } from "../../src/base/config/settings.js";
import { plainSchema, type Schema } from "../../src/base/values/json-schema.js";
import { createProgram } from "../../src/cli/program.js";
import * as library from "../../src/client/library/index.js";
import { chooseToolsets, TOOLSETS } from "../../src/tools/toolsets.js";
import { KINDS, ROLES, STATES } from "../../streams/model.js";

function fields(path: string, { properties = {}, required = [] }: Schema, isInput: boolean): string[] {
  return Object.entries(properties).flatMap(([name, schema]) => {
    const inner = schema.items ?? schema;
    const own = `${path} ${name}: ${schema.type}${isInput && !required.includes(name) ? ", optional" : ""}`;
    const choices = inner.enum?.map((choice) => `${path} ${name} = ${choice}`) ?? [];
    // The members of windows, elements and events are the same in every result, and are listed with `watch`.
    const below = isInput || path.startsWith("tool watch") ? fields(`${path} ${name}`, inner, isInput) : [];
    return [own, ...choices, ...below];
  });
}

function commands(path: string, command: Command): string[] {
  const own = `${path} ${command.name()}`;
  const options = command.options.map(({ long }) => `${own} ${long}`);
  return [own, ...options, ...command.commands.flatMap((each) => commands(own, each))];
}

async function toolset(name: string): Promise<string[]> {
  const { tools, resources } = await chooseToolsets(name);
  return [
    ...[...resources.keys()].map((uri) => `toolset ${name} has ${uri}`),
    ...[...tools.values()].flatMap((tool) => [
      `toolset ${name} has ${tool.name}`,
      ...fields(`tool ${tool.name} takes`, plainSchema(tool.input), true),
      ...(tool.output ? fields(`tool ${tool.name} gives`, plainSchema(tool.output), false) : []),
    ]),
  ];
}

it("still has all that was ever released, and has all else on record (else run npm run docs)", async () => {
  const lines = new Set([
    ...(await Promise.all(Object.keys(TOOLSETS).map(toolset))).flat(),
    ...commands("command", await createProgram()),
    ...fields("config", plainSchema(settingsSchema), true),
    ...Object.keys(library).map((name) => `export ${name}`),
    ...Object.entries({ kind: KINDS, role: ROLES, state: STATES }).flatMap(([what, all]) =>
      all.map((each) => `${what} ${each}`),
    ),
  ]);
  const recorded = readFileSync(new URL("surface.txt", import.meta.url), "utf8").split(/\r?\n/);
  expect(recorded.filter((line) => line !== "" && !lines.has(line))).toEqual([]);
  await expect(`${[...lines].sort().join("\n")}\n`).toMatchFileSnapshot("surface.txt");
});
