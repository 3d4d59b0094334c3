/** Answers one request to the keyring. It is a process of its own, since the library waits without a deadline. */
import { json } from "node:stream/consumers";
import { Entry, findCredentials } from "@napi-rs/keyring";
import type { KeyringAnswer, KeyringRequest } from "./protocol.js";

const SERVICE = "deskwatch";

/** Credential Manager finds entries by the start of their names, and the library's own names end in the service. */
const targetOf = (name: string): string | undefined =>
  process.platform === "win32" ? `${SERVICE}/${name}` : undefined;

function answer(request: KeyringRequest): KeyringAnswer {
  if (request.kind === "list") {
    const all = findCredentials(SERVICE, targetOf("*"));
    return { entries: all.map(({ account, password }) => ({ name: account, text: password })) };
  }
  const { name } = request;
  // Left to itself, the library falls back on the kernel's keyring, which forgets all at a restart.
  const options = { linux: { store: "secret-service" } } as const;
  const target = targetOf(name);
  const entry = target ? Entry.withTarget(target, SERVICE, name) : new Entry(SERVICE, name, options);
  if (request.kind === "write") entry.setPassword(request.text);
  const text = entry.getPassword();
  if (request.kind === "remove") entry.deletePassword();
  return { entries: text === null ? [] : [{ name, text }] };
}

try {
  process.stdout.write(JSON.stringify(answer((await json(process.stdin)) as KeyringRequest)));
} catch (error) {
  const { code, message } = error as { code: string; message: string };
  process.stdout.write(JSON.stringify({ code, message }));
}
