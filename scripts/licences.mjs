/** The notices that must go with the code that the build copies from other packages. */
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT } from "./run.mjs";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function noticeOf(folder) {
  const read = (file) => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  if (texts.length === 0) throw new Error(`${name} has no licence file. Add it to UNBUNDLED in scripts/build.mjs.`);
  return [`==== ${name} ${version} (${license}) ====`, ...texts.map(read)].join("\n\n");
}

/** `files` are the bundles' inputs, as esbuild names them. */
export function licencesOf(files) {
  const folders = new Set(files.flatMap((file) => file.match(PACKAGE_FOLDER)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => noticeOf(resolve(ROOT, folder)));
  return `${["The bundles in dist/ hold code of these packages.", ...notices].join("\n\n")}\n`;
}
