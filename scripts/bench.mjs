/** `npm run bench`: sets up what the benchmark needs, builds the product, and runs test/bench. */
import { join } from "node:path";
import { installModules } from "./modules.mjs";
import { BENCH, installPackages } from "./packages.mjs";
import { fail, ROOT } from "./run.mjs";

if (process.platform !== "linux")
  fail("The benchmark needs Linux: its baseline reads AT-SPI on a private X11 desktop.");
const [problem] = await Promise.all([installPackages(BENCH), installModules()]);
if (problem) fail(problem);
await import("./build.mjs");

// The benchmark shares the tests' TypeScript, so it is loaded as they are.
const { createViteServer } = await import("vitest/node");
const loader = await createViteServer({
  root: ROOT,
  configFile: false,
  logLevel: "silent",
  optimizeDeps: { noDiscovery: true },
  server: { middlewareMode: true, ws: false, watch: null },
});
const { main } = await loader.ssrLoadModule(join(ROOT, "test", "bench", "rig", "main.ts"));
process.exit(await main(process.argv.slice(2)));
