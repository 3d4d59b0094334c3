/** npm runs this before it packs, after it installs in a checkout, and when it installs from a git URL. */
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { installModules } from "./modules.mjs";
import { ROOT } from "./run.mjs";

/** npm prepares a git URL by a second `npm install`, which it starts in a temporary clone. */
const isSecondInstall = () =>
  process.env._PACOTE_NO_PREPARE_ !== undefined && realpathSync(process.env.INIT_CWD) === realpathSync(ROOT);

/**
 * The second install inherits --global, and so puts a link to the clone in place of the folder that the first is about
 * to unpack into. This puts the folder back.
 *
 * The folder held nothing yet, because of `bundleDependencies` in package.json: npm unpacks a package that has any
 * before it starts on the package's other dependencies.
 */
function undoGlobalLink() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  const folder = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (!existsSync(folder) || realpathSync(folder) !== realpathSync(ROOT)) return;
  unlinkSync(folder);
  mkdirSync(folder);
}

// The first install runs this script again when it packs the clone, which is soon enough to build.
if (isSecondInstall()) undoGlobalLink();
else {
  // `npm pack` or `npm install --global .` in a fresh clone finds no build tools, and after a pull may lack one.
  if (!["typescript", "esbuild"].every((name) => existsSync(join(ROOT, "node_modules", name)))) await installModules();
  // An earlier build may have left files whose source is gone.
  rmSync(join(ROOT, "dist"), { recursive: true, force: true });
  await import("./build.mjs");
}
