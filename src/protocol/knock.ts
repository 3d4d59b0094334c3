/** The client's side of the daemon's door. It imports nothing heavy, since every relay starts with it. */

import { connect, type Socket } from "node:net";
import { pathOf } from "../../adapters/session/environment.js";
import { DeskError } from "../../streams/errors.js";
import { type Home, readDoor } from "../base/home.js";
import { VERSION } from "../base/package.js";
import type { ClientOptions, ControlRequest, Hello, HelloAnswer, McpHello, Welcome } from "./handshake.js";
import { HANDSHAKE_MS, hear, isProof, OWN_TOKEN, PROTOCOL, prove, randomToken, say } from "./handshake.js";

/** A daemon that is being replaced first finishes its jobs. */
const ANSWER_MS = 60_000;

/** The daemon refused the connection's own flags. */
export class UsageError extends DeskError {}

/** The socket is paused, right after the welcome. */
export interface Link {
  socket: Socket;
  welcome: Welcome;
}

export function settingVariables(env: Home["env"]): Record<string, string> {
  const own = Object.entries(env).filter(
    ([name, value]) => value && /^(DESKWATCH|SCREENMIND|MIMO_DESKTOP)_/i.test(name),
  );
  return Object.fromEntries(own.map(([name, value]) => [name.toUpperCase(), String(value)]));
}

export function mcpHello(home: Home, options: ClientOptions): McpHello {
  return {
    request: "mcp",
    protocol: PROTOCOL,
    version: VERSION,
    pid: process.pid,
    token: OWN_TOKEN,
    cwd: process.cwd(),
    options,
    variables: settingVariables(home.env),
    fileRoots: home.env.MCP_FILE_ROOTS,
    path: pathOf(home.env),
    desktop: home.desktop,
    doubt: home.doubt,
  };
}

async function handshake(socket: Socket, secret: string, hello: Hello): Promise<HelloAnswer | "gone" | "silent"> {
  const nonce = randomToken();
  say(socket, { nonce });
  const challenge = await hear<{ proof?: unknown; nonce?: unknown }>(socket, HANDSHAKE_MS);
  if (typeof challenge === "string") return challenge;
  // Whoever listens at a dead daemon's address learns nothing.
  if (!isProof(challenge.proof, prove(secret, "daemon", nonce))) return "gone";
  say(socket, { proof: prove(secret, "client", challenge.nonce), hello });
  return hear<HelloAnswer>(socket, ANSWER_MS);
}

/** Connects to the daemon if one runs. */
export async function knock(home: Home, hello: Hello): Promise<Link | undefined> {
  const door = readDoor(home.runDir);
  if (!door) return undefined;
  // Every error is followed by `close`, which is what the socket's users act on.
  const socket = connect(door.address).on("error", () => {});
  const answer = await handshake(socket, door.secret, hello);
  if (typeof answer === "object" && answer.kind === "welcome") return { socket, welcome: answer };
  socket.destroy();
  if (answer === "silent") {
    throw new DeskError("unresponsive", `The daemon does not answer. End process ${door.pid}, then try again.`);
  }
  if (answer === "gone" || answer.kind === "leaving") return undefined;
  throw new (answer.usage ? UsageError : DeskError)(answer.code, answer.message);
}

/** Makes one request, and hangs up. Undefined if no daemon runs, or it is leaving. */
export async function ask(home: Home, request: ControlRequest): Promise<Welcome | undefined> {
  const link = await knock(home, { request });
  link?.socket.destroy();
  return link?.welcome;
}
