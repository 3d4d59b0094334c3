/** Other people's npm packages that the benchmark runs. Their install scripts are not run. */
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { CACHE } from "../../support/wine/layout.mjs";

const INSTALL_MS = 300_000;

/** Gives the package's own folder in the test cache, after installing it there if it is missing. */
export async function installPackage(group: "peers" | "hosts", spec: string): Promise<string> {
  const folder = join(CACHE, group, spec.replace(/^@.*\//, ""));
  const mark = join(folder, "installed");
  if (existsSync(mark)) return folder;
  console.error(`Installing ${spec} into ${folder}`);
  mkdirSync(folder, { recursive: true });
  const args = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder, spec];
  await promisify(execFile)("npm", args, { cwd: folder, timeout: INSTALL_MS });
  writeFileSync(mark, "");
  return folder;
}
