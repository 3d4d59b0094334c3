/**
 * Copies what OCR runs into dist/tesseract/, which then takes 14 MB. Tesseract's three packages take 60 MB, most of it
 * builds for browsers and data of an older engine, so they are needed only to build.
 */
import { copyFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "./run.mjs";

const FOLDER = join(ROOT, "dist", "tesseract");
const { resolve } = createRequire(import.meta.url);

/** tesseract.js names a core for each kind of processor, and a variant of each without the older engine. One is kept. */
const oneCoreEach = {
  name: "one-core-each",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^tesseract\.js-core\// }, ({ path }) => ({ path: resolve(path.replace(/-lstm$/, "")) })),
};

/** Gives esbuild's result, whose inputs name the packages that were copied. */
export async function copyTesseract() {
  rmSync(FOLDER, { recursive: true, force: true });
  const result = await build({
    absWorkingDir: ROOT,
    entryPoints: { index: resolve("tesseract.js"), worker: resolve("tesseract.js/src/worker-script/node/index.js") },
    outdir: FOLDER,
    outExtension: { ".js": ".cjs" },
    metafile: true,
    bundle: true,
    platform: "node",
    // It is loaded only by a Node that has no `fetch`.
    external: ["node-fetch"],
    plugins: [oneCoreEach],
  });
  // A core looks for its WebAssembly beside the file that it is in.
  const cores = Object.keys(result.metafile.inputs).filter((file) => file.includes("/tesseract.js-core/"));
  const english = join(dirname(resolve("@tesseract.js-data/eng")), "4.0.0_best_int", "eng.traineddata.gz");
  for (const file of [...cores.map((core) => join(ROOT, core.replace(/\.js$/, ".wasm"))), english])
    copyFileSync(file, join(FOLDER, basename(file)));
  return result;
}

/** The package of the English data has no licence file. */
export const DATA_NOTICE =
  "dist/tesseract/eng.traineddata.gz is the Tesseract project's, under the Apache License 2.0 that is given above for tesseract.js-core.\n";
