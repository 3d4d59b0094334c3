/** The forms in which hosts take deskwatch. Each is a template in config/packages/, with the server put into it. */
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../run.mjs";
import { maker, must } from "./tools.mjs";

export const PRODUCT = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
export const SKILL = join(ROOT, "config", "skills", "deskwatch", "SKILL.md");

const { name, version, description, license, keywords, engines } = PRODUCT;

export const writeJson = (file, value) => writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);

/** Adds what package.json says to a template's manifest. */
function complete(file, fields) {
  writeJson(file, { name, version, description, ...fields, ...JSON.parse(readFileSync(file, "utf8")) });
}

/** An extension can't put a command on the PATH. */
const WHERE_IS_THE_COMMAND =
  "\nIf there is no `deskwatch` command, run `node` with `../../server/dist/src/cli/main.js`, taken from this file's folder.\n";

function addSkill(folder, addition = "") {
  const copy = join(folder, "skills", name, "SKILL.md");
  cpSync(SKILL, copy);
  appendFileSync(copy, addition);
}

const archive = (folder, file) => must(["tar", "--create", "--gzip", "--file", file, "--directory", folder, "."]);

/** By their templates' names. `finish` completes the folder, has its maker check it, and packs it into `file`. */
export const FORMS = {
  // Claude Desktop runs the bare command `node` inside Electron, which can't start the daemon or a helper. So the
  // template names Node in other words.
  mcpb: {
    fileName: (system) => `${name}-${system}-x64.mcpb`,
    async finish(folder, file, system) {
      const manifest = join(folder, "manifest.json");
      complete(manifest, { license, keywords, compatibility: { platforms: [system], runtimes: engines } });
      await maker("mcpb", ["validate", manifest]);
      // Its output is a list of all files.
      await maker("mcpb", ["pack", folder, file], { stdio: ["ignore", "ignore", 2] });
    },
  },
  "claude-plugin": {
    fileName: (system) => `${name}-claude-plugin-${system}-x64.tar.gz`,
    async finish(folder, file) {
      const manifest = join(folder, ".claude-plugin", "plugin.json");
      complete(manifest, { license, keywords });
      addSkill(folder);
      for (const each of [manifest, join(folder, ".claude-plugin", "marketplace.json")])
        await maker("claude", ["plugin", "validate", "--strict", each]);
      await archive(folder, file);
    },
  },
  "gemini-extension": {
    // Gemini CLI picks a release's file by this beginning of its name.
    fileName: (system) => `${system}.x64.${name}.tar.gz`,
    async finish(folder, file) {
      complete(join(folder, "gemini-extension.json"));
      addSkill(folder, WHERE_IS_THE_COMMAND);
      await maker("gemini", ["extensions", "validate", folder]);
      await archive(folder, file);
    },
  },
};
