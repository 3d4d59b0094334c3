/** The client's side of the daemon's door. It imports nothing heavy, since every relay starts with it. */
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { pathOf } from "../../adapters/session/environment.js";
import { DeskError } from "../../streams/errors.js";
import { type Place, readDoor } from "../base/home.js";
import { PACKAGE_DIR, VERSION } from "../base/package.js";
import {
  type Answer,
  type ClientOptions,
  HANDSHAKE_MS,
  type Hello,
  hear,
  isProof,
  type McpHello,
  OWN_TOKEN,
  PROTOCOL,
  prove,
  randomToken,
  say,
  type Welcome,
} from "../protocol/handshake.js";
import { launch } from "./start/launch.js";

/** A daemon that is being replaced first finishes its jobs. */
const ANSWER_MS = 60_000;
const START_ATTEMPTS = 3;

/** The daemon refused the connection's own flags. */
export class UsageError extends DeskError {}

/** The socket is paused, right after the welcome. */
export interface Link {
  socket: Socket;
  welcome: Welcome;
}

export function settingVariables(env: Place["env"]): Record<string, string> {
  const own = Object.entries(env).filter(
    ([name, value]) => value && /^(DESKWATCH|SCREENMIND|MIMO_DESKTOP)_/i.test(name),
  );
  return Object.fromEntries(own.map(([name, value]) => [name.toUpperCase(), String(value)]));
}

export function mcpHello(place: Place, options: ClientOptions): McpHello {
  return {
    request: "mcp",
    protocol: PROTOCOL,
    version: VERSION,
    pid: process.pid,
    token: OWN_TOKEN,
    cwd: process.cwd(),
    options,
    variables: settingVariables(place.env),
    fileRoots: place.env.MCP_FILE_ROOTS,
    path: pathOf(place.env),
    desktop: place.desktop,
    doubt: place.doubt,
  };
}

async function handshake(socket: Socket, secret: string, hello: Hello): Promise<Answer | "gone" | "silent"> {
  const nonce = randomToken();
  say(socket, { nonce });
  const challenge = await hear<{ proof?: unknown; nonce?: unknown }>(socket, HANDSHAKE_MS);
  if (typeof challenge === "string") return challenge;
  // Whoever listens at a dead daemon's address learns nothing.
  if (!isProof(challenge.proof, prove(secret, "daemon", nonce))) return "gone";
  say(socket, { proof: prove(secret, "client", challenge.nonce), hello });
  return hear<Answer>(socket, ANSWER_MS);
}

/** Connects to the daemon if one runs. */
export async function knock(place: Place, hello: Hello): Promise<Link | undefined> {
  const door = readDoor(place.runDir);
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

/** Resolves once a daemon listens, ours or a rival's. */
async function startDaemon(place: Place): Promise<void> {
  const { startThroughService } = await import("./start/service.js");
  if (await startThroughService(place)) return;
  await launch(place, [process.execPath, join(PACKAGE_DIR, "dist/src/daemon/deskwatch-daemon.js")]);
}

/**
 * An upgrade replaces files that a running daemon has yet to load, so an older one is asked to make way. Gives a warning
 * if it stays, as one does that the service or the person started.
 */
async function retireOlder(place: Place): Promise<string[]> {
  const door = readDoor(place.runDir);
  const version = door?.version ?? "0.1.0";
  if (!door || version === VERSION || version.localeCompare(VERSION, "en", { numeric: true }) > 0) return [];
  const stayed = await knock(place, { request: "handover" });
  stayed?.socket.destroy();
  return stayed ? [`The daemon is still ${version}. Run \`deskwatch stop\`, so that ${VERSION} takes over.`] : [];
}

/** Connects to the daemon, starting one if none runs. */
export async function dial(place: Place, hello: Hello): Promise<Link> {
  // Only at first: two relays that outlived a downgrade would retire each other's daemons for ever.
  const warnings = "resumes" in hello && hello.resumes ? [] : await retireOlder(place);
  for (let attempt = 0; ; attempt++) {
    const link = await knock(place, hello);
    link?.welcome.warnings.push(...warnings);
    if (link) return link;
    if (attempt === START_ATTEMPTS) {
      throw new DeskError("interrupted", `The daemon ends as soon as it starts. See ${place.logFile}.`);
    }
    await startDaemon(place);
  }
}
