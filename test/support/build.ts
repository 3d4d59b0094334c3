import { execSync } from "node:child_process";

/** Compiles the product, since helpers and the CLI run from dist/. */
export default function build() {
  // Each project loads this file afresh.
  if (process.env.BUILT_BY === `${process.pid}`) return;
  execSync("npm run --silent build", { stdio: "inherit" });
  process.env.BUILT_BY = `${process.pid}`;
}
