/** X11 doesn't say what a window is made with, but the files that its process has mapped do. */
import { readFile } from "node:fs/promises";
import type { Toolkit } from "../../streams/ports/background.js";
import type { WindowInfo } from "../../streams/ports.js";

/** The first match counts: the browsers and Qt load GTK for its themes, and a Qt program may embed Chromium. */
const TRACES: [Toolkit, RegExp][] = [
  ["chromium", /\/chrome_100_percent\.pak\b/],
  ["gecko", /\/libxul\.so\b/],
  ["qt", /\/libQt\dGui\./],
  ["gtk4", /\/libgtk-4\./],
  ["gtk3", /\/libgtk-3\./],
];

export async function toolkitOf({ pid, exe = "", className }: WindowInfo): Promise<Toolkit> {
  if (/^U?XTerm$/.test(className) || exe.endsWith("/xterm")) return "xterm";
  const files = await readFile(`/proc/${pid}/maps`, "latin1").catch(() => "");
  return TRACES.find(([, trace]) => trace.test(files))?.[0] ?? "x11";
}
