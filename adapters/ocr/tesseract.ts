/** The parts of tesseract.js that the build copies into dist/, so that an installation needs none of its packages. */
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const copied = (name: string): string =>
  fileURLToPath(new URL(`dist/tesseract/${name}`, import.meta.resolve("#package")));

export const WORKER_FILE: string = copied("worker.cjs");
export const ENGLISH_FILE: string = copied("eng.traineddata.gz");
export const tesseract: typeof import("tesseract.js") = createRequire(import.meta.url)(copied("index.cjs"));
