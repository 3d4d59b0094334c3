/** What is generated from the settings' schema: config/config.schema.json, and the file of `config --init`. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { z } from "zod";
import { PACKAGE_DIR } from "../package.js";
import { plainSchema } from "../values/json-schema.js";
import { settingsSchema } from "./settings.js";

export const configSchema = (): object => schemaForEditors("deskwatch settings", settingsSchema);

/** Where an editor finds the schema that ships for this kind of file. */
export const schemaUrl = (kind: string): URL => pathToFileURL(join(PACKAGE_DIR, "config", `${kind}.schema.json`));

export function schemaForEditors(title: string, source: z.ZodType): object {
  const schema = plainSchema(source);
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title,
    // These two make VS Code accept what deskwatch does.
    allowComments: true,
    allowTrailingCommas: true,
    ...schema,
    properties: { $schema: { type: "string" }, ...schema.properties },
  };
}

/** Every setting is commented out, so that the defaults of a later version apply. */
export function configTemplate(): string {
  const { version, ...settings } = plainSchema(settingsSchema).properties ?? {};
  const entries = Object.entries(settings).map(
    ([key, schema]) => `\n  // ${schema.description}\n  // "${key}": ${JSON.stringify(schema.default ?? "")},\n`,
  );
  return `{\n  "$schema": ${JSON.stringify(schemaUrl("config"))},\n  "version": ${version?.default},\n${entries.join("")}}\n`;
}
