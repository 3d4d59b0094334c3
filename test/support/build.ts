import { execSync } from "node:child_process";
import { BOUNDED } from "./bounded.js";

/** Compiles the product, since helpers and the CLI run from dist/. */
export default function build() {
  // Each project loads this file afresh.
  if (process.env.BUILT_BY === `${process.pid}`) return;
  execSync("npm run --silent build", { ...BOUNDED, timeout: 660_000, stdio: "inherit" });
  process.env.BUILT_BY = `${process.pid}`;
}
