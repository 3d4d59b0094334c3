import { execSync } from "node:child_process";
import { readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { BOUNDED } from "./bounded.js";

/** The build writes this file last. */
const BUILT = join("dist", "chunks", "LICENSES.txt");
const FOLDERS = ["src", "streams", "adapters", "scripts"];
const FILES = ["package.json", "package-lock.json", "tsconfig.json"];

const changed = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** A folder's own time tells of a file that was removed or renamed. */
function lastChange(): number {
  const inside = FOLDERS.flatMap((folder) => readdirSync(folder, { recursive: true }).map((at) => join(folder, at)));
  return Math.max(...[...FILES, ...FOLDERS, ...inside].map(changed));
}

/** Compiles the product if its source has changed, since helpers and the CLI run from dist/. */
export default function build() {
  if (changed(BUILT) > lastChange()) return;
  const began = new Date();
  execSync("npm run --silent build", { ...BOUNDED, timeout: 660_000, stdio: "inherit" });
  // What is edited during a build must bring about the next.
  utimesSync(BUILT, began, began);
}
