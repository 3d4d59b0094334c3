import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { PrivateDesktop } from "../../adapters/private-desktop/index.js";
import { program } from "./fixture.js";

const PREFERENCES = {
  "browser.aboutwelcome.enabled": false,
  "browser.preonboarding.enabled": false,
  "browser.shell.checkDefaultBrowser": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "termsofuse.bypassNotification": true,
  "security.sandbox.warn_unprivileged_namespaces": false,
  // Every name resolves to this machine, so it reaches no other.
  "network.dns.forceResolve": "127.0.0.1",
  "network.proxy.type": 0,
};

/** The arguments for a Firefox or a Thunderbird with a profile of its own in `folder`, without its greetings. */
export function geckoArguments(folder: string, more: Record<string, unknown> = {}): string[] {
  const profile = mkdtempSync(join(folder, "gecko-"));
  const pairs = Object.entries({ ...PREFERENCES, ...more });
  writeFileSync(
    join(profile, "user.js"),
    pairs.map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`).join(""),
  );
  return ["--no-remote", "--profile", profile];
}

export function openInFirefox(desktop: Pick<PrivateDesktop, "spawn" | "dir">, url: string) {
  return program(desktop.spawn("firefox-esr", [...geckoArguments(desktop.dir), "--width=900", "--height=760", url]));
}
