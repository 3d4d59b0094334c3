/** `npm run packages`: builds every package into .cache/packages/, and has each checked. It publishes nothing. */
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { installModules } from "../modules.mjs";
import { fail, ROOT } from "../run.mjs";
import { FORMS, PRODUCT, SKILL, writeJson } from "./forms.mjs";
import { registryEntry } from "./registry.mjs";
import { SYSTEMS, stageServer } from "./server.mjs";
import { installValidators, must } from "./tools.mjs";

const OUT = join(ROOT, ".cache", "packages");
const DRAFT = join(ROOT, ".cache", "packages-draft");

const [repository = `OWNER/${PRODUCT.name}`, ...others] = process.argv.slice(2);
if (others.length > 0 || !/^[a-z\d][a-z\d-]*\/[\w.-]+$/i.test(repository))
  fail("Give only the repository on GitHub, as in `npm run packages -- OWNER/NAME`.");
if (process.platform !== "linux") fail("The packages of both systems are built on Linux. Use WSL or the workflow.");
if (!existsSync(SKILL)) fail(`${SKILL} is missing. Restore it with git.`);

for (const folder of [OUT, DRAFT]) rmSync(folder, { recursive: true, force: true });
const files = join(DRAFT, "files");
mkdirSync(files, { recursive: true });
await Promise.all([installModules(), installValidators()]);
// This makes a clean build, which the other packages take too.
await must(["npm", "pack", "--loglevel=error", "--pack-destination", files]);

for (const system of Object.keys(SYSTEMS)) {
  let server = join(DRAFT, system);
  await stageServer(system, server);
  for (const [template, { fileName, finish }] of Object.entries(FORMS)) {
    const folder = join(DRAFT, `${template}-${system}`);
    cpSync(join(ROOT, "config", "packages", template), folder, { recursive: true });
    // The one copy of the server moves from each package to the next.
    renameSync(server, join(folder, "server"));
    server = join(folder, "server");
    await finish(folder, join(files, fileName(system)), system);
  }
}
const bundles = Object.keys(SYSTEMS).map((system) => join(files, FORMS.mcpb.fileName(system)));
writeJson(join(files, "server.json"), registryEntry(PRODUCT, repository, bundles));

renameSync(files, OUT);
rmSync(DRAFT, { recursive: true });
for (const name of readdirSync(OUT)) console.log(join(OUT, name));
