/** `npm run test:packages`: starts what `npm run packages` has built. Arguments are vitest's. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { FIXTURE, installPackages, WINE } from "../packages.mjs";
import { fail, ROOT, run } from "../run.mjs";

if (!existsSync(join(ROOT, ".cache", "packages"))) fail("There are no packages yet. Run `npm run packages` first.");
const problem = await installPackages([...WINE, ...FIXTURE]);
if (problem) fail(problem);
const vitest = [process.execPath, join(ROOT, "node_modules", "vitest", "vitest.mjs")];
const config = ["--config", join(ROOT, "test", "package", "vitest.config.ts")];
process.exitCode = await run([...vitest, "run", ...config, ...process.argv.slice(2)], { minutes: 30 });
