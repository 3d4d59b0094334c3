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

/** A Firefox of its own, without its greetings. */
export function openInFirefox(desktop: Pick<PrivateDesktop, "spawn" | "dir">, url: string) {
  const profile = mkdtempSync(join(desktop.dir, "firefox-"));
  const lines = Object.entries(PREFERENCES).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  return program(
    desktop.spawn("firefox-esr", ["--no-remote", "--profile", profile, "--width=900", "--height=760", url]),
  );
}
