/** The built product with the packages of one system, as every package holds it in its folder `server`. */
import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fail, ROOT } from "../run.mjs";
import { installLocked } from "./tools.mjs";

/** For each system, the flags that make npm choose its native packages, and the folders that those must bring. */
export const SYSTEMS = {
  linux: {
    flags: ["--libc=glibc"],
    native: [
      "@koromix/koffi-linux-x64",
      "@img/sharp-linux-x64",
      "@img/sharp-libvips-linux-x64",
      "@napi-rs/keyring-linux-x64-gnu",
      "fs-native-extensions/prebuilds/linux-x64",
    ],
  },
  win32: {
    flags: [],
    native: [
      "@koromix/koffi-win32-x64",
      "@img/sharp-win32-x64",
      "@napi-rs/keyring-win32-x64-msvc",
      "fs-native-extensions/prebuilds/win32-x64",
    ],
  },
};

export async function stageServer(system, folder) {
  const { flags, native } = SYSTEMS[system];
  for (const name of ["package.json", "package-lock.json", "LICENSE", "dist", "config"])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  await installLocked(folder, "--omit=dev", "--no-bin-links", `--os=${system}`, "--cpu=x64", ...flags);
  rmSync(join(folder, "package-lock.json"));

  const modules = join(folder, "node_modules");
  const prebuilds = join(modules, "fs-native-extensions", "prebuilds");
  for (const name of readdirSync(prebuilds))
    if (name !== `${system}-x64`) rmSync(join(prebuilds, name), { recursive: true });
  // npm passes over an optional package that it can't fetch, and the native ones are all optional.
  const missing = native.filter((name) => !existsSync(join(modules, name)));
  if (missing.length > 0) fail(`npm did not install ${missing.join(", ")}. Check the registry, and build again.`);
}
