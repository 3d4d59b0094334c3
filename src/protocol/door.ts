/** The daemon's side of its door. Only the holder of the lock may open it. */
import { createHash } from "node:crypto";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { sessionVariables } from "../../adapters/session/linux.js";
import type { Meter } from "../../streams/counters.js";
import { DOOR_FILE, type DoorFile, type Home, makePrivateDir, SHARED_TMP_DIR } from "../base/home.js";
import { VERSION } from "../base/package.js";
import { HANDSHAKE_MS, type Hello, hear, isProof, prove, randomToken, say } from "./handshake.js";

/** Linux takes 107, and Node cuts a longer path without a word. */
const SOCKET_PATH_BYTES = 100;
const MAX_SOCKETS = 512;

function chooseAddress(runDir: string): string {
  // Node can't set a pipe's access rights, and a known name could be taken first.
  if (process.platform === "win32") return `\\\\.\\pipe\\deskwatch-${randomToken()}`;
  let path = join(runDir, "daemon.sock");
  if (Buffer.byteLength(path) > SOCKET_PATH_BYTES) {
    makePrivateDir(SHARED_TMP_DIR);
    path = join(SHARED_TMP_DIR, `${createHash("sha256").update(runDir).digest("hex").slice(0, 32)}.sock`);
  }
  rmSync(path, { force: true });
  return path;
}

async function handshake(socket: Socket, secret: string): Promise<Hello | undefined> {
  const opening = await hear<{ nonce?: unknown }>(socket, HANDSHAKE_MS);
  if (typeof opening === "string" || typeof opening.nonce !== "string") return undefined;
  const nonce = randomToken();
  say(socket, { proof: prove(secret, "daemon", opening.nonce), nonce });
  const reply = await hear<{ proof?: unknown; hello?: Hello }>(socket, HANDSHAKE_MS);
  return typeof reply === "object" && isProof(reply.proof, prove(secret, "client", nonce)) ? reply.hello : undefined;
}

/** Hands on each socket that has proved the secret, paused after its hello. Gives the function that closes the door. */
export async function openDoor(
  home: Home,
  meter: Meter,
  admit: (socket: Socket, hello: Hello) => void,
  elevated = false,
): Promise<() => void> {
  const door: DoorFile = {
    address: chooseAddress(home.runDir),
    secret: randomToken(),
    pid: process.pid,
    version: VERSION,
    session: sessionVariables(home.env),
  };
  const server = createServer(async (socket) => {
    meter.produced++;
    // Every error is followed by `close`, which is what the socket's users act on.
    socket.on("error", () => {});
    const hello = await handshake(socket, door.secret);
    if (hello) {
      meter.delivered++;
      admit(socket, hello);
    } else {
      meter.drop("no_proof");
      socket.destroy();
    }
  });
  server.maxConnections = MAX_SOCKETS;
  server.on("drop", () => {
    meter.produced++;
    meter.drop("too_many");
  });
  // Only administrators may write to an elevated process's pipe. The person's ordinary terminal must be able to stop us.
  await once(server.listen({ path: door.address, readableAll: elevated, writableAll: elevated }), "listening");
  const file = join(home.runDir, DOOR_FILE);
  // A client that reads half of it sees no door, and tries again.
  writeFileSync(file, JSON.stringify(door), { mode: 0o600 });
  return () => {
    rmSync(file, { force: true });
    server.close();
  };
}
