/** A stand-in for MiMo Desktop's local API, for the demo and the tests. It is not MiMo, and has no model. */
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DESCRIPTOR_NAME } from "./descriptor.js";

const TURN_BYTES = 1_000_000;
const PING_MS = 25_000;
const STEP_MS = 40;
const KEPT_MESSAGES = 200;
const ANSWER = "This answer comes from a stand-in for MiMo.";
const SESSION_ROUTE = /^(GET|POST) \/v1\/sessions\/([A-Za-z0-9_.-]{1,64})\/(messages|events|turns|files)$/;

const ERRORS = {
  "bad-request": [400, "bad request"],
  unauthorized: [401, "invalid or missing token"],
  "forbidden-host": [403, "host not allowed"],
  "forbidden-file": [403, "file not allowed"],
  "not-found": [404, "not found"],
  busy: [409, "session busy"],
  "engine-not-ready": [503, "engine not ready"],
} as const;

function reply(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function refuse(response: ServerResponse, code: keyof typeof ERRORS): void {
  const [status, message] = ERRORS[code];
  reply(response, status, { code, message });
}

function frame(type: string, fields: object = {}): string {
  return `event: ${type}\ndata: ${JSON.stringify(type === "meta" ? fields : { type, ...fields })}\n\n`;
}

export type PostedTurn = { message: string; model: string } & Record<string, unknown>;

/** Reads the turn that was posted. Gives undefined unless it is valid. */
async function readTurn(request: IncomingMessage): Promise<PostedTurn | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of request) {
      bytes += chunk.length;
      if (bytes <= TURN_BYTES) chunks.push(chunk);
    }
    const turn = JSON.parse(Buffer.concat(chunks).toString());
    return bytes <= TURN_BYTES && turn.message.trim() && /^[^/]+\/./.test(turn.model) ? turn : undefined;
  } catch {
    return undefined;
  }
}

export class StandInMimo {
  /** The stand-in has only this session. */
  readonly session = "ses_stand_in";
  readonly token = randomBytes(32).toString("hex");
  /** The open event streams. */
  readonly streams = new Set<ServerResponse>();
  /** While this is false, it answers 503. */
  ready = true;
  /** While true, a new turn gets 409. */
  busy = false;
  /** What it does with a turn that it has accepted. */
  onTurn = ({ message }: PostedTurn): Promise<void> => this.playTurn({ message });
  private readonly server = createServer((request, response) => this.route(request, response));
  private readonly messages: object[] = [];
  private updated = Date.now();

  private constructor(readonly descriptor: string) {}

  /** Listens on loopback, then writes its descriptor into `folder`. */
  static async start(folder: string): Promise<StandInMimo> {
    await mkdir(folder, { recursive: true });
    const mimo = new StandInMimo(join(folder, DESCRIPTOR_NAME));
    await once(mimo.server.listen(0, "127.0.0.1"), "listening");
    const { port, token } = mimo;
    await writeFile(mimo.descriptor, JSON.stringify({ api: 1, port, token, pid: process.pid }), { mode: 0o600 });
    return mimo;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  publish(type: string, fields?: object): void {
    for (const stream of this.streams) stream.write(frame(type, fields));
  }

  /** Answers word by word, as MiMo does, and resolves after the closing `idle`. */
  async playTurn({ message = "Hello", answer = ANSWER, stepMs = STEP_MS } = {}): Promise<void> {
    this.busy = true;
    this.remember("user", message);
    let text = "";
    for (const word of answer.split(/(?= )/)) {
      text += word;
      this.publish("busy");
      this.publish("text-partial", { text });
      await sleep(stepMs);
    }
    this.publish("ui", { ui: { kind: "text", text } });
    this.remember("assistant", text);
    this.busy = false;
    this.publish("idle");
  }

  async close(): Promise<void> {
    if (!this.server.listening) return;
    // It stops listening first, so that a follower can't connect again to a server that is going.
    const closed = once(this.server.close(), "close");
    for (const stream of this.streams) stream.end(frame("closed"));
    this.streams.clear();
    await rm(this.descriptor, { force: true });
    this.server.closeAllConnections();
    await closed;
  }

  remember(role: string, text: string): void {
    this.updated = Date.now();
    const time = { created: this.updated, completed: this.updated };
    const model = { providerID: "stand-in", modelID: "none" };
    this.messages.push({ info: { role, time, model }, parts: [{ type: "text", text }] });
    if (this.messages.length > KEPT_MESSAGES) this.messages.shift();
  }

  private route(request: IncomingMessage, response: ServerResponse): void {
    const hosts = ["127.0.0.1", "localhost", "[::1]"].map((host) => `${host}:${request.socket.localPort}`);
    const token = /^bearer (.+)$/i.exec(request.headers.authorization ?? "")?.[1];
    const route = `${request.method} ${request.url?.split("?")[0]}`;
    const [, method, id, resource] = SESSION_ROUTE.exec(route) ?? [];
    const known = id === this.session;
    if (!hosts.includes(request.headers.host ?? "")) refuse(response, "forbidden-host");
    else if (token !== this.token) refuse(response, "unauthorized");
    else if (!this.ready) refuse(response, "engine-not-ready");
    else if (route === "GET /v1/health") reply(response, 200, { ok: true, api: 1, app: "stand-in", engine: "ready" });
    else if (route === "GET /v1/sessions") reply(response, 200, [this.listing()]);
    else if (method === "POST" && resource === "turns") void this.acceptTurn(request, response, known);
    else if (method === "GET" && resource === "events") this.openStream(response, id as string);
    else if (method === "GET" && resource === "messages" && known) reply(response, 200, this.messages);
    else if (method === "GET" && resource === "files" && known) refuse(response, "forbidden-file");
    else refuse(response, "not-found");
  }

  private listing(): object {
    const names = { title: "Stand-in session", slug: "stand-in", directory: "", projectID: "stand-in" };
    return { id: this.session, ...names, version: "stand-in", time: { updated: this.updated } };
  }

  private async acceptTurn(request: IncomingMessage, response: ServerResponse, known: boolean): Promise<void> {
    const turn = await readTurn(request);
    if (turn === undefined) refuse(response, "bad-request");
    else if (known && this.busy) refuse(response, "busy");
    else {
      // MiMo accepts a turn for an unknown session too.
      reply(response, 202, { ok: true });
      if (known) await this.onTurn(turn);
    }
  }

  private openStream(response: ServerResponse, sessionId: string): void {
    response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" });
    response.write(frame("meta", { api: 1, sessionId }));
    if (sessionId !== this.session) {
      response.end(frame("closed"));
      return;
    }
    response.write(frame(this.busy ? "busy" : "idle"));
    this.streams.add(response);
    const pings = setInterval(() => response.writableEnded || response.write(": ping\n\n"), PING_MS);
    response.on("close", () => {
      clearInterval(pings);
      this.streams.delete(response);
    });
  }
}
