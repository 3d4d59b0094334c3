/** The system's keyring. A secret travels through pipes only, and never as an argument or a variable. */
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { abortError, DeskError } from "../../streams/errors.js";
import type { Keyring, Secret } from "../../streams/ports.js";
import { quote } from "../../streams/text.js";
import { NEVER_ABORTED } from "../../streams/wait.js";
import type { KeyringAnswer, KeyringRequest } from "./protocol.js";

const MAIN = fileURLToPath(new URL("./main.js", import.meta.url));
/** A locked keyring first asks the person for its password. */
const ANSWER_MS = 25_000;
const FORMAT = 1;

type Entries = Extract<KeyringAnswer, { entries: unknown }>["entries"];

/** What the command line needs besides reading. */
export interface Secrets extends Keyring {
  write(name: string, secret: Secret): Promise<void>;
  /** False if there was none. */
  remove(name: string): Promise<boolean>;
  /** An entry that this deskwatch can't read has no `app`. */
  list(): Promise<{ name: string; app?: string; site?: string }[]>;
}

function refusal({ code, message }: { code: string; message: string }): DeskError {
  if (code === "TooLong") return new DeskError("invalid", "The keyring has no room for so long a secret. Shorten it.");
  if (code === "NoStorageAccess") return new DeskError("blocked", "The keyring is locked. The person must unlock it.");
  const cure = process.platform === "win32" ? "Check Credential Manager." : "Start GNOME Keyring or KWallet.";
  return new DeskError("unsupported", `The keyring can't be reached: ${quote(message)}. ${cure}`);
}

async function ask(env: NodeJS.ProcessEnv, request: KeyringRequest, signal = NEVER_ABORTED): Promise<Entries> {
  const running = promisify(execFile)(process.execPath, [MAIN], { env, signal, timeout: ANSWER_MS, windowsHide: true });
  running.child.stdin?.on("error", () => {}).end(JSON.stringify(request));
  // The failure has the process's output, so it is not passed on as a cause.
  const { stdout } = await running.catch(({ killed, stderr }) => {
    if (signal.aborted) throw abortError(signal);
    throw refusal({ code: killed ? "NoStorageAccess" : "", message: /^Error: (.*)/m.exec(stderr)?.[1] ?? "no answer" });
  });
  const answer: KeyringAnswer = JSON.parse(stdout);
  if ("code" in answer) throw refusal(answer);
  return answer.entries;
}

/** Undefined for an entry that something else has written. */
function parsed(text: string): Secret | undefined {
  try {
    const { version, value, app, site } = JSON.parse(text);
    if (version === FORMAT && typeof value === "string" && typeof app === "string") return { value, app, site };
  } catch {
    // The parser's message would quote the entry.
  }
  return undefined;
}

function secretIn({ name, text }: Entries[number]): Secret {
  const secret = parsed(text);
  if (secret) return secret;
  const message = `The keyring's entry ${quote(name)} is not one that this deskwatch wrote. Set it again with \`deskwatch secret set\`.`;
  throw new DeskError("invalid", message);
}

/** `env` leads to the session's bus. */
export function keyringOf(env: NodeJS.ProcessEnv): Secrets {
  return {
    read: async (name, signal) => (await ask(env, { kind: "read", name }, signal)).map(secretIn)[0] ?? null,
    write: async (name, secret) =>
      void (await ask(env, { kind: "write", name, text: JSON.stringify({ version: FORMAT, ...secret }) })),
    remove: async (name) => (await ask(env, { kind: "remove", name })).length > 0,
    list: async () =>
      (await ask(env, { kind: "list" })).map(({ name, text }) => {
        const { app, site } = parsed(text) ?? {};
        return { name, app, site };
      }),
  };
}
