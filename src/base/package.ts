import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

// `require` would start Node's other loader, which adds about 7 ms to every relay's start.
const FILE = fileURLToPath(import.meta.resolve("#package"));

export const VERSION: string = JSON.parse(readFileSync(FILE, "utf8")).version;

/** The folder of package.json, whether this runs from dist/ or from source. */
export const PACKAGE_DIR: string = dirname(FILE);
