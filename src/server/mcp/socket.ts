/** MCP over a socket. The SDK's own transport leaves bad messages unanswered, and buffers without a bound. */
import type { Duplex } from "node:stream";
import {
  type JSONRPCMessage,
  type McpRequestContext,
  parseJSONRPCMessage,
  type Server,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { coerce, isRecord } from "../../base/values/coerce.js";
import { MESSAGE_BYTES } from "../../protocol/handshake.js";
import {
  errorReply,
  INVALID_REQUEST,
  isRequest,
  listenOf,
  type Message,
  readMessages,
} from "../../protocol/jsonrpc.js";
import type { Client, Connection } from "./connection.js";
import { createServer } from "./server.js";
import { Subscriptions } from "./subscriptions.js";
import { sendChannelMessages } from "./waking.js";

/** The SDK refuses `arguments` that are null or a JSON string before any handler sees them. */
export function mendArguments({ method, params }: Message): void {
  if (method !== "tools/call" || !isRecord(params) || !("arguments" in params)) return;
  params.arguments = coerce(params.arguments || {}, { type: "object" });
}

const listenHolder = (id: unknown): string => `listen ${JSON.stringify(id)}`;

class SocketTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  private draining: Promise<void> | undefined;

  constructor(
    private readonly socket: Duplex,
    private readonly subscriptions: Subscriptions,
  ) {}

  async start(): Promise<void> {
    this.socket.once("close", () => this.onclose?.());
    readMessages(this.socket, MESSAGE_BYTES, {
      message: (message) => this.receive(message),
      refuse: (reply) => this.write(reply),
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    // The SDK answers a `subscriptions/listen` itself, so what it accepted shows only on the wire.
    const listen = listenOf(message as Message);
    if (listen) this.subscriptions.hold(listenHolder(listen.id), listen.uris);
    this.write(message);
  }

  async close(): Promise<void> {
    this.socket.destroy();
  }

  async drained(): Promise<void> {
    await this.draining;
  }

  private receive(message: Message): void {
    mendArguments(message);
    let checked: JSONRPCMessage;
    try {
      checked = parseJSONRPCMessage(message);
    } catch {
      const rule = 'A request has only "jsonrpc", "id", "method" and "params", which must be an object.';
      if (isRequest(message)) this.write(errorReply(message.id, INVALID_REQUEST, rule));
      return;
    }
    if (message.method === "notifications/cancelled")
      this.subscriptions.release(listenHolder(message.params?.requestId));
    this.onmessage?.(checked);
  }

  /** A client that does not read is not read from, so its replies can't pile up. */
  private write(message: object): void {
    if (!this.socket.writable || this.socket.write(`${JSON.stringify(message)}\n`) || this.draining) return;
    this.socket.pause();
    this.draining = new Promise((resolve) => {
      this.socket.once("drain", () => {
        this.draining = undefined;
        this.socket.resume();
        resolve();
      });
    });
  }
}

/** Serves a client until its socket closes, which cancels its calls. Its first message picks the protocol's era. */
export function serveSocket(socket: Duplex, client: Client): void {
  let server: Server | undefined;
  const connection: Connection = { ...client, drained: () => transport.drained() };
  const subscriptions = new Subscriptions(connection, async (uri) => server?.sendResourceUpdated({ uri }));
  const transport: SocketTransport = new SocketTransport(socket, subscriptions);
  const channel = sendChannelMessages(connection, () => server);
  if (client.catalog.savedPrompts)
    channel.add(client.core.flows.changes$.subscribe(() => void server?.sendPromptListChanged().catch(() => {})));
  socket.once("close", () => {
    subscriptions.close();
    channel.unsubscribe();
    client.session.close();
  });
  const factory = ({ era }: McpRequestContext): Server => {
    server = createServer(connection, subscriptions, era);
    return server;
  };
  // The SDK's messages can quote what the client sent.
  serveStdio(factory, { transport, onerror: ({ name }) => client.core.log.debug("Protocol error", { name }) });
}
