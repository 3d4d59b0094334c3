/** `npm start`: builds what has changed, then watches the desktop, or runs the demo where there is none. Arguments are `watch`'s. */
import { join } from "node:path";
import { buildIfChanged } from "./built.mjs";
import { installModules } from "./modules.mjs";
import { DEMO, installPackages, WATCH } from "./packages.mjs";
import { fail, ROOT, run } from "./run.mjs";

const DESKWATCH = [process.execPath, join(ROOT, "dist", "src", "cli", "main.js")];

async function hasDesktop() {
  const { env, desktop, doubt } = (await import("../dist/src/base/home.js")).locate();
  // Where there are several, `watch` lists them.
  if (doubt || process.platform === "win32") return true;
  if (!desktop) return false;
  // A container or a remote shell often names a display that isn't there.
  Object.assign(process.env, env);
  const display = await (await import("../dist/adapters/x11/connect.js")).connect().catch(() => undefined);
  display?.client.stream.destroy();
  return display !== undefined;
}

await installModules();
await buildIfChanged();
const watching = await hasDesktop();
if (!watching) console.error("There is no X11 desktop to watch here, so this is the demo.");
if (process.platform === "linux") {
  const problem = await installPackages(watching ? WATCH : DEMO);
  // Without them a desktop's windows and focus can still be watched.
  if (problem) (watching ? console.error : fail)(problem);
}
// Ctrl+C reaches the command too, which gets the time to clean up.
process.on("SIGINT", () => {});
process.exit(await run([...DESKWATCH, ...(watching ? ["watch", ...process.argv.slice(2)] : ["demo"])]));
