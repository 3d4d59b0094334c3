/** server.json, which tells the MCP registry where a release's bundles are. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";

const SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";

/** `repository` is `OWNER/NAME` on GitHub, and `bundles` are the paths of the .mcpb files. */
export function registryEntry({ name, version, description }, repository, bundles) {
  const url = `https://github.com/${repository}`;
  return {
    $schema: SCHEMA,
    name: `io.github.${repository.split("/")[0]}/${name}`,
    description,
    version,
    repository: { url, source: "github" },
    packages: bundles.map((file) => ({
      registryType: "mcpb",
      identifier: `${url}/releases/download/v${version}/${basename(file)}`,
      fileSha256: createHash("sha256").update(readFileSync(file)).digest("hex"),
      transport: { type: "stdio" },
    })),
  };
}
