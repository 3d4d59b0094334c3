import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { plainSchema } from "../../../src/base/values/json-schema.js";
import { coreToolset } from "../../../src/tools/core/index.js";
import { BOUNDED } from "../../support/bounded.js";

const inPackage = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** Statements that compile only if the types have each listed argument, each of its choices, and no need of an optional one. */
function claims() {
  return coreToolset.tools.flatMap(({ name, input, unlisted = [] }) => {
    const { properties = {}, required = [] } = plainSchema(input);
    const args = `CoreTools["${name}"]["args"]`;
    return Object.entries(properties)
      .filter(([key]) => !unlisted.includes(key))
      .flatMap(([key, schema]) => [
        `"${key}" satisfies keyof ${args};`,
        ...(schema.enum ?? []).map((choice) => `${JSON.stringify(choice)} satisfies ${args}["${key}"];`),
        ...(required.includes(key) ? [] : [`undefined satisfies ${args}["${key}"];`]),
      ]);
  });
}

it("has a type for every argument of the core tools (else add it to src/client/library/tools.ts)", () => {
  const cwd = mkdtempSync(join(tmpdir(), "deskwatch-types-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const lines = [
    `import type { CoreTools } from ${JSON.stringify(inPackage("src/client/library/tools.js"))};`,
    // Shows that the compiler ran, and that it sees a missing argument.
    '"absent" satisfies keyof CoreTools["map"]["args"];',
    ...claims(),
  ];
  writeFileSync(join(cwd, "claims.mts"), lines.join("\n"));
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --lib es2023 --pretty false".split(" ");
  const tsc = inPackage("node_modules/typescript/bin/tsc");
  const { stdout } = spawnSync(process.execPath, [tsc, ...flags, "claims.mts"], { ...BOUNDED, cwd, encoding: "utf8" });
  const refused = [...stdout.matchAll(/^claims\.mts\((\d+),/gm)].map(([, line]) => lines[Number(line) - 1]);
  expect(refused, stdout).toEqual([lines[1]]);
}, 60_000);
