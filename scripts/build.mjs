/** `npm run build`, into dist/. Types are checked by `npm run typecheck`. */
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { fail, ROOT, run } from "./run.mjs";

const TSC = [process.execPath, join(ROOT, "node_modules", "typescript", "bin", "tsc")];
const MAIN = join(ROOT, "dist", "src", "cli", "main.js");

/** What is loaded on demand stays in its own file. */
const onlyStaticImports = {
  name: "only-static-imports",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      return { path: `./${relative(dirname(MAIN), join(resolveDir, path)).replaceAll("\\", "/")}`, external: true };
    }),
};

if ((await run([...TSC, "--noCheck"], { stdio: ["ignore", 2, 2], minutes: 10 })) !== 0) fail("The build failed.");
// Hosts wait for `serve`, and Node's loader takes 2 to 3 ms for each of the relay's files.
await build({
  absWorkingDir: ROOT,
  entryPoints: [MAIN],
  outfile: MAIN,
  allowOverwrite: true,
  bundle: true,
  platform: "node",
  format: "esm",
  plugins: [onlyStaticImports],
});
