/** What a service manager runs. Its arguments are variables, as NAME=VALUE, since a scheduled task can set none. */

import { parse } from "node:path";
import { locate } from "../base/home.js";
import { takeStarter, tellLauncher } from "../protocol/starter.js";
import { keep } from "./keeper.js";

for (const argument of process.argv.slice(2)) {
  const [name = "", value] = argument.split(/=(.*)/s);
  process.env[name] = value;
}
process.chdir(parse(process.execPath).root);
const ending = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => ending.abort());
// A client starts it through the launcher, which waits for this word. A logon gives it no such channel.
const yielding = takeStarter() !== undefined;
if (yielding) tellLauncher("");
await keep({ locate, yielding, signal: ending.signal });
process.exit();
