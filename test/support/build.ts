/** Compiles the product, since helpers and the CLI run from dist/. */
export { buildIfChanged as default } from "../../scripts/built.mjs";
