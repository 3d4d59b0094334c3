import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { copyFile, mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { cached } from "./cache.js";

function windowsModules(project: string): Promise<string> {
  return cached("modules", [readFileSync(join(project, "package-lock.json"), "utf8")], async (cwd) => {
    for (const file of ["package.json", "package-lock.json"]) await copyFile(join(project, file), join(cwd, file));
    const only = ["--omit=dev", "--os=win32", "--cpu=x64", "--ignore-scripts", "--no-audit", "--no-fund"];
    await promisify(execFile)("npm", ["ci", "--prefix", cwd, ...only], { cwd });
  });
}

/** Lays the built product out in `root` as an installation on Windows has it. */
export async function stage(project: string, root: string): Promise<void> {
  await mkdir(root, { recursive: true });
  await promisify(execFile)("cp", ["-R", "package.json", "dist", "config", root], { cwd: project });
  await symlink(join(await windowsModules(project), "node_modules"), join(root, "node_modules"));
}
