/** What is generated from the settings' schema: config/config.schema.json, and the file of `config --init`. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PACKAGE_DIR } from "../package.js";
import { plainSchema } from "../values/json-schema.js";
import { settingsSchema } from "./settings.js";

export function configSchema(): object {
  const schema = plainSchema(settingsSchema);
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "deskwatch settings",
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
  const schemaUrl = pathToFileURL(join(PACKAGE_DIR, "config", "config.schema.json"));
  return `{\n  "$schema": ${JSON.stringify(schemaUrl)},\n  "version": ${version?.default},\n${entries.join("")}}\n`;
}
