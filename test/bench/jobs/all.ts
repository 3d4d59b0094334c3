import { inGtk4, inQt, inSwing } from "./editors.js";
import { archive, build, cleanUp, tidy } from "./files.js";
import { attach, reply } from "./mail.js";
import { audit, budget, lookUp, publish, revise, sales, slides } from "./office.js";
import { checkIn, download } from "./web.js";

const inBrowsers = (["chromium", "firefox-esr"] as const).flatMap((browser) => [download(browser), checkIn(browser)]);

export const JOBS = [
  ...[sales, budget, audit, revise, publish, slides, lookUp],
  ...inBrowsers,
  ...[reply, attach, tidy, archive, build, cleanUp, inGtk4, inQt, inSwing],
];
