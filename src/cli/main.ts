#!/usr/bin/env node
import { reportFailure } from "./failure.js";
/**
 * The build copies the modules that this file imports statically into it. What it loads on demand has other instances of
 * them, so neither may rely on the other's classes or state.
 */
import { serve } from "./serve.js";
import { plainServeOptions } from "./serve-flags.js";

const args = process.argv.slice(2);
try {
  // Hosts wait for `serve`, so a well-formed one loads neither the parser nor the other commands.
  const options = plainServeOptions(args);
  if (options) await serve(options);
  else await (await import("./program.js")).runProgram(args);
} catch (error) {
  reportFailure(error);
}

/** How long a reader that has stopped reading can keep this process. A pager may take its time. */
const RELAY_FLUSH_MS = 2000;
if (args[0] === "serve") setTimeout(() => process.exit(), RELAY_FLUSH_MS);
process.stdout.on("error", () => {}).write("", () => process.exit());
