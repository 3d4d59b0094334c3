/** `deskwatch secret`: passwords that `type` can use, and no client ever gets. */
import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { text as readAll } from "node:stream/consumers";
import { keyringOf, type Secrets } from "../../../adapters/keyring/index.js";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { locate } from "../../base/home.js";
import { print } from "../../base/output.js";
import { UsageError } from "../../protocol/knock.js";
import { checkName } from "../stored-name.js";

/** An entry of Credential Manager holds 1,280 characters, the secret's tie included. */
const MAX_CHARS = 1000;

const keyring = (): Secrets => keyringOf(locate().env);

/** Asks without an echo. From a pipe it takes all but the last line break. */
async function readValue(name: string): Promise<string> {
  if (!process.stdin.isTTY) return (await readAll(process.stdin)).replace(/\r?\n$/, "");
  process.stderr.write(`Password for ${quote(name)}: `);
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  try {
    return await lines.question("");
  } finally {
    lines.close();
    process.stderr.write("\n");
  }
}

function siteOf(given: string): string {
  const address = /^[a-z][a-z\d+.-]*:\/\//i.test(given) ? given : `https://${given}`;
  if (!URL.canParse(address))
    throw new UsageError("invalid", "--site must be an address, such as https://example.org.");
  const { protocol, host, pathname } = new URL(address);
  return `${protocol}//${host}${pathname}`;
}

export async function set(name: string, flags: { app: string; site?: string }): Promise<void> {
  checkName(name, "secret");
  const app = flags.app.trim();
  if (!/[\p{L}\p{N}]/u.test(app)) throw new UsageError("invalid", "--app must name an application, as `windows` does.");
  const site = flags.site === undefined ? undefined : siteOf(flags.site);
  const value = await readValue(name);
  if (value === "" || value.length > MAX_CHARS || /\p{Cc}/u.test(value))
    throw new UsageError("invalid", `A secret is one line of 1 to ${MAX_CHARS} characters, without a tab.`);
  await keyring().write(name, { value, app, site });
  await print(`stored ${quote(name)} for ${quote(app)}${site ? ` at ${site}` : ""}`);
}

export async function list(): Promise<void> {
  const lines = (await keyring().list()).map(({ name, app, site }) =>
    app === undefined
      ? `${quote(name)} can't be read: set it again, or remove it`
      : `${quote(name)} for ${quote(app)}${site ? ` at ${quote(site)}` : ""}`,
  );
  await print(lines.sort().join("\n") || "no secrets");
}

export async function remove(name: string): Promise<void> {
  if (await keyring().remove(name)) return print(`removed ${quote(name)}`);
  throw new DeskError("not_found", `There is no secret ${quote(name, 64)}. \`deskwatch secret list\` shows yours.`);
}
