/** MCP up to 2025-11-25, in which a client opens a session, and cancels a request by a notification. */
import { randomUUID } from "node:crypto";
import { type Server, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import type { Meter } from "../../../streams/counters.js";
import type { Id } from "../../protocol/jsonrpc.js";
import type { Client } from "../mcp/connection.js";
import { createServer } from "../mcp/server.js";
import { Subscriptions } from "../mcp/subscriptions.js";
import { type Exchange, errorResponse, whenEnded } from "./exchange.js";

export const MAX_SESSIONS = 64;
/** How long a session lasts without an open request. Most clients leave without ending theirs. */
export const SESSION_IDLE_MS = 30 * 60_000;

class HttpSession {
  readonly id = randomUUID();
  readonly open = new Set<Exchange>();
  private readonly transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => this.id });
  private readonly server: Server;
  private readonly connected: Promise<void>;
  private readonly expiry: NodeJS.Timeout;

  constructor(client: Client, expired: () => void, closed: () => void) {
    const drained = async (): Promise<void> => void (await Promise.all([...this.open].map((each) => each.drained())));
    const connection = { ...client, drained };
    const subscriptions = new Subscriptions(connection, (uri) => this.server.sendResourceUpdated({ uri }));
    this.expiry = setTimeout(() => this.open.size === 0 && expired(), SESSION_IDLE_MS);
    this.server = createServer(connection, subscriptions, "legacy");
    this.server.onclose = () => {
      clearTimeout(this.expiry);
      subscriptions.close();
      client.session.close();
      closed();
    };
    this.connected = this.server.connect(this.transport);
  }

  async serve(exchange: Exchange): Promise<Response> {
    this.open.add(exchange);
    whenEnded(exchange, () => {
      this.open.delete(exchange);
      this.expiry.refresh();
    });
    await this.connected;
    const response = await this.transport.handleRequest(exchange.request, { parsedBody: exchange.body });
    for (const { method, params } of response.ok ? exchange.messages : []) {
      if (method === "notifications/cancelled") this.forget(params?.requestId as Id);
    }
    return response;
  }

  /** Cancels its calls. */
  close(): void {
    void this.transport.close();
  }

  /** The transport keeps a request until its answer, which a cancelled one never gets. This one goes nowhere. */
  private forget(id: Id): void {
    this.transport.closeSSEStream(id);
    this.transport.send({ jsonrpc: "2.0", id, result: {} }).catch(() => {});
  }
}

export class LegacySessions {
  /** They are kept in the order of their last use, so the first is the one to give way. */
  private readonly sessions = new Map<string, HttpSession>();

  constructor(
    private readonly newClient: () => Client,
    private readonly meter: Meter,
  ) {}

  async serve(exchange: Exchange): Promise<Response> {
    const id = exchange.request.headers.get("mcp-session-id");
    if (id === null) return this.begin(exchange);
    const session = this.sessions.get(id);
    if (!session) return errorResponse(404, "This session has ended. Send initialize to open another.");
    this.sessions.delete(id);
    this.sessions.set(id, session);
    return session.serve(exchange);
  }

  close(): void {
    for (const session of this.sessions.values()) session.close();
  }

  private async begin(exchange: Exchange): Promise<Response> {
    if (exchange.messages[0]?.method !== "initialize") {
      return errorResponse(400, "Send initialize first, and then its Mcp-Session-Id header with each request.");
    }
    this.meter.produced++;
    if (this.sessions.size >= MAX_SESSIONS) {
      const idle = [...this.sessions.values()].find(({ open }) => open.size === 0);
      if (!idle) {
        this.meter.drop("too_many");
        return errorResponse(429, `${MAX_SESSIONS} sessions are in use. Close one.`);
      }
      this.drop(idle, "evicted");
    }
    const session: HttpSession = new HttpSession(
      this.newClient(),
      () => this.drop(session, "expired"),
      () => this.sessions.delete(session.id),
    );
    this.sessions.set(session.id, session);
    const response = await session.serve(exchange);
    if (!response.ok) this.drop(session, "invalid");
    return response;
  }

  private drop(session: HttpSession, reason: string): void {
    this.meter.drop(reason);
    session.close();
  }
}
