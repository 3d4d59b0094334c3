/** A browser hands its request to the copy that runs with the same profile, on whichever desktop that is. */
import { join, win32 } from "node:path";

/** By the names of their programs and shortcuts, in lower case and with hyphens for spaces. */
const CHROMIUM =
  /^((google-)?chrome|chromium|msedge|microsoft-edge|brave|vivaldi|opera)(-browser)?(-stable|-beta|-dev)?$/;
const FIREFOX = /^firefox(-esr)?$/;
/** The options with which a caller picks a profile. Windows' browsers also take them after a slash. */
const CHROMIUM_CHOICE = /^(--?|\/)user-data-dir(=|$)/i;
const FIREFOX_CHOICE = /^(--?|\/)(profile|p|profilemanager)(=|$)/i;

/**
 * What to put before `args` so that the browser keeps its profile below `folder`. Nothing for another program, without
 * a folder, or where `args` pick a profile.
 */
export function profileArgs(program: string, args: string[], folder: string | undefined): string[] {
  if (!folder) return [];
  const name = win32
    .basename(program)
    .toLowerCase()
    .replace(/\.(exe|lnk)$/, "")
    .replaceAll(" ", "-");
  const picks = (choice: RegExp): boolean => args.some((each) => choice.test(each));
  if (FIREFOX.test(name)) return picks(FIREFOX_CHOICE) ? [] : ["--profile", join(folder, name)];
  if (!CHROMIUM.test(name) || picks(CHROMIUM_CHOICE)) return [];
  return [`--user-data-dir=${join(folder, name)}`, "--no-first-run", "--no-default-browser-check"];
}
