/** MCP 2026-07-28, in which every request stands alone, and closing its response cancels it. */
import { createMcpHandler } from "@modelcontextprotocol/server";
import { forOneRequest } from "../../engine/call/session.js";
import type { Client } from "../mcp/connection.js";
import { createServer } from "../mcp/server.js";
import { Subscriptions } from "../mcp/subscriptions.js";
import { type Exchange, whenEnded } from "./exchange.js";

/** Each request has a handler of its own, so that a `subscriptions/listen` is fed only as fast as its client reads. */
export async function serveModern(exchange: Exchange, client: Client): Promise<Response> {
  const connection = { ...client, session: forOneRequest(client.session), drained: exchange.drained };
  const subscriptions = new Subscriptions(connection, async (uri) => handler.notify.resourceUpdated(uri));
  const handler = createMcpHandler(() => createServer(connection, subscriptions, "modern"), { legacy: "reject" });
  const response = await handler.fetch(exchange.request, { parsedBody: exchange.body });
  // The SDK answers a listen itself, with a stream if it accepts it.
  const [message] = exchange.messages;
  if (message?.method === "subscriptions/listen" && response.headers.get("content-type") === "text/event-stream") {
    subscriptions.hold("listen", message.params?.notifications?.resourceSubscriptions ?? []);
  }
  whenEnded(exchange, () => {
    subscriptions.close();
    void handler.close();
  });
  return response;
}
