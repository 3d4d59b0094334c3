/** npm runs this before it packs, after it installs in a checkout, and when it installs from a git URL. */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { installModules } from "./modules.mjs";
import { fail, ROOT } from "./run.mjs";

// npm prepares a git URL by a second `npm install` in a temporary clone, which it marks with the last variable. That
// one inherits --global, and so links the clone into the very folder that the first is unpacking into.
const { npm_config_global, npm_config_install_links, _PACOTE_NO_PREPARE_ } = process.env;
if (npm_config_global === "true" && npm_config_install_links !== "true" && _PACOTE_NO_PREPARE_)
  fail("npm can install a git URL globally only with --install-links. Add that flag.");

// `npm pack` or `npm install --global .` in a fresh clone finds no build tools, and after a pull may lack one.
if (!["typescript", "esbuild"].every((name) => existsSync(join(ROOT, "node_modules", name)))) await installModules();
// An earlier build may have left files whose source is gone.
rmSync(join(ROOT, "dist"), { recursive: true, force: true });
await import("./build.mjs");
