import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { safeJson } from "../../streams/text.js";
import { readConfig } from "../base/config/file.js";
import { applyOverrides, readOverrides, refusedOverrides } from "../base/config/overrides.js";
import { configTemplate } from "../base/config/template.js";
import { locate } from "../base/home.js";
import { note, print } from "../base/output.js";
import { settingVariables } from "../protocol/knock.js";

function create(file: string): void {
  if (existsSync(file)) {
    note(`${file} exists already, and is left as it is.`);
    return;
  }
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, configTemplate(), { flag: "wx" });
  note(`wrote ${file}`);
}

export async function config({ init }: { init?: boolean }): Promise<void> {
  const { configFile, env } = locate();
  if (init) create(configFile);
  else if (process.stderr.isTTY) note(`the config file is ${configFile}`);
  const file = readConfig(configFile);
  const overrides = readOverrides(settingVariables(env), {}, process.cwd());
  refusedOverrides(file, overrides).forEach(note);
  await print(safeJson(applyOverrides(file, overrides), 2));
}
