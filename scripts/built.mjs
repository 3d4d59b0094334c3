/** Building only when that would change dist/. */
import { readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { fail, ROOT, run } from "./run.mjs";

/** The build writes this file once all else is compiled. */
const BUILT = "dist/chunks/LICENSES.txt";
const FOLDERS = ["src", "streams", "adapters", "scripts"];
const FILES = ["package.json", "package-lock.json", "tsconfig.json", "node_modules/.package-lock.json"];

const changed = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const inside = (folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((path) => join(folder, path));

export async function buildIfChanged() {
  // A folder's own time tells of a file that was removed or renamed.
  if (changed(BUILT) > Math.max(...[...FILES, ...FOLDERS, ...FOLDERS.flatMap(inside)].map(changed))) return;
  const began = new Date();
  if ((await run([process.execPath, join(ROOT, "scripts", "build.mjs")], { minutes: 11 })) !== 0)
    fail("dist/ is not built.");
  // What is edited during a build must bring about the next.
  utimesSync(join(ROOT, BUILT), began, began);
}
