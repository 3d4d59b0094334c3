import { lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import { fail, ROOT, run } from "./run.mjs";

const MODULES = join(ROOT, "node_modules");
const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function current() {
  // `npm ci` would empty the folder that a link leads to, and that one is not ours.
  if (lstatSync(MODULES, { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  const installed = changed(join(MODULES, ".package-lock.json"));
  return installed >= changed(join(ROOT, "package-lock.json")) && changed(join(MODULES, "typescript")) > 0;
}

/** Installs the lock file's packages, unless that was done since it last changed. */
export async function installModules() {
  if (current()) return;
  console.error("Installing npm packages");
  // A shell finds npm.cmd on Windows.
  const command = "npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund";
  if ((await run([command], { shell: true, minutes: 14, stdio: ["ignore", 2, 2] })) !== 0)
    fail(`\`${command}\` failed.`);
}
