/** A browser hands its request to the copy that runs with the same profile, on whichever desktop that is. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join, win32 } from "node:path";

/** By the names of their programs and shortcuts, in lower case and with hyphens for spaces. */
const CHROMIUM =
  /^((google-)?chrome|chromium|msedge|microsoft-edge|brave|vivaldi|opera)(-browser)?(-stable|-beta|-dev)?$/;
const FIREFOX = /^firefox(-esr)?$/;
/** The options with which a caller picks a profile. Windows' browsers also take them after a slash. */
const CHROMIUM_CHOICE = /^(--?|\/)user-data-dir(=|$)/i;
const FIREFOX_CHOICE = /^(--?|\/)(profile|p|profilemanager)(=|$)/i;

/** On Linux a new profile would first ask for a keyring's password. */
const NO_KEYRING = "--password-store=basic";
/** With these off, a new profile of Firefox's opens with the page that was asked for, and no question. */
const FIREFOX_GREETINGS = [
  "browser.aboutwelcome.enabled",
  "browser.preonboarding.enabled",
  "browser.shell.checkDefaultBrowser",
  "datareporting.policy.dataSubmissionEnabled",
];

/** Readies a folder for `profileArgs`, and gives it. Firefox refuses a profile whose folder is missing. */
export function prepareProfiles(folder: string): string {
  mkdirSync(join(folder, "firefox"));
  const lines = FIREFOX_GREETINGS.map((name) => `user_pref("${name}", false);\n`);
  writeFileSync(join(folder, "firefox", "user.js"), lines.join(""));
  return folder;
}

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
  if (FIREFOX.test(name)) return picks(FIREFOX_CHOICE) ? [] : ["--profile", join(folder, "firefox")];
  if (!CHROMIUM.test(name) || picks(CHROMIUM_CHOICE)) return [];
  return [`--user-data-dir=${join(folder, name)}`, "--no-first-run", "--no-default-browser-check", NO_KEYRING];
}
