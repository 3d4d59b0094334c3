/** A secret goes into a password field of the application that it is tied to, and nowhere else. */
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import { isCalled } from "../desktops/levels.js";
import { pageAround } from "../query/page.js";
import { elementLabel } from "../render/lines.js";
import type { Found } from "../windows/look.js";

/** Whether the address lies at or below the site. `https://bank.example` is no part of `https://bank.example.evil`. */
export function isOnSite(address: string, site: string): boolean {
  if (!URL.canParse(address) || !URL.canParse(site)) return false;
  const [own, wanted] = [new URL(address), new URL(site)];
  const isBelow = `${own.pathname}/`.startsWith(wanted.pathname.replace(/\/?$/, "/"));
  return own.protocol === wanted.protocol && own.host === wanted.host && isBelow;
}

/** Gives the text to type into the field. */
export async function secretFor(call: LookingCall, name: string, field: Found | undefined): Promise<string> {
  const node = field?.mirror.tree?.node(field.view.id);
  if (!field || !node?.states.includes("password") || node.drawsText) {
    const what = field ? `${elementLabel(field.view)} is none` : "none has the focus";
    throw new DeskError(
      "blocked",
      `A secret goes only into a field that hides its text, and ${what}. Pass one as target.`,
    );
  }
  const { window } = field.mirror;
  const page = pageAround(field);
  // A page may have changed its address without an event.
  if (page) await field.mirror.reread(page.id, call.signal);
  const address = page && (pageAround(field)?.url ?? "");
  const origin = address && URL.canParse(address) ? new URL(address).origin : undefined;
  const command = `deskwatch secret set ${quote(name, 64)} --app ${quote(window.app, 60)}`;
  const cure = `The person can run: ${command}${page ? ` --site ${origin && origin !== "null" ? origin : "ADDRESS"}` : ""}`;
  const secret = await call.core.desktops.main.backend.keyring.read(name, call.signal);
  if (!secret) throw new DeskError("not_found", `There is no secret ${quote(name, 64)}. ${cure}`);
  // A window's class is whatever its program says.
  const isItsApp = isCalled({ app: window.app, exe: window.exe }, secret.app);
  const isItsSite = secret.site === undefined ? !page : isOnSite(address ?? "", secret.site);
  if (!isItsApp || !isItsSite) {
    const tie = `${quote(secret.app)}${secret.site ? ` at ${quote(secret.site)}` : page ? ", outside any page" : ""}`;
    throw new DeskError("blocked", `The secret ${quote(name, 64)} is tied to ${tie}, and this field is elsewhere.`);
  }
  call.desktop.typedSecrets.note(window.pid, secret.value);
  return secret.value;
}
