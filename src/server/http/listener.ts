/** Streamable HTTP onto the daemon's core. Loaded only when a client asks for it. */
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { isLegacyRequest } from "@modelcontextprotocol/server";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { type HttpOptions, MCP_PATH } from "../../protocol/http-options.js";
import type { Client } from "../mcp/connection.js";
import { type Exchange, errorResponse, receive, send } from "./exchange.js";
import { createGate } from "./gate.js";
import { LegacySessions } from "./legacy.js";
import { serveModern } from "./modern.js";

/** Requests whose response is open, streams included. */
export const OPEN_REQUESTS = 128;
/** Their bodies together, each of which is held until its response ends. */
const OPEN_BYTES = 64 * 2 ** 20;
const MAX_SOCKETS = 512;
/** For a request to arrive. Its response may take as long as it needs. */
const ARRIVAL = { headersTimeout: 10_000, requestTimeout: 30_000, connectionsCheckingInterval: 5000 };

function busy(): Response {
  const message = `At most ${OPEN_REQUESTS} requests, of ${OPEN_BYTES} bytes in all, may be open. Try again when one has ended.`;
  const response = errorResponse(429, message);
  response.headers.set("retry-after", "1");
  return response;
}

export interface Listener {
  url: string;
  /** Cancels all its calls. */
  close(): void;
}

/** `newClient` gives a session of its own each time. */
export async function listen(options: HttpOptions, newClient: () => Client): Promise<Listener> {
  const { host, port } = options;
  const server = createServer(ARRIVAL);
  server.maxConnections = MAX_SOCKETS;
  await once(server.listen({ host, port }), "listening").catch(({ code }) => {
    const cure = code === "EADDRINUSE" || code === "EACCES" ? "--port" : "--host";
    throw new DeskError(
      "unsupported",
      `Can't listen on ${quote(host, 80)}, port ${port} (${code}). Choose another ${cure}.`,
    );
  });
  const { address, port: bound } = server.address() as AddressInfo;
  const url = new URL(`http://${isIPv6(address) ? `[${address.split("%")[0]}]` : address}:${bound}${MCP_PATH}`);
  const gate = createGate(options, url);
  const shared = newClient();
  const { counters, log } = shared.core;
  const meter = counters.meter("http_requests");
  const sessions = new LegacySessions(newClient, counters.meter("http_sessions"));
  /** The size of each open request's body. */
  const open = new Map<ServerResponse, number>();

  const claim = (outgoing: ServerResponse, bytes: number): Response | undefined => {
    const more = bytes - (open.get(outgoing) ?? bytes);
    if (more <= 0) return undefined;
    if ([...open.values()].reduce((sum, each) => sum + each, more) > OPEN_BYTES) return busy();
    open.set(outgoing, bytes);
    return undefined;
  };

  const route = async (exchange: Exchange): Promise<Response> =>
    (await isLegacyRequest(exchange.request, exchange.body)) ? sessions.serve(exchange) : serveModern(exchange, shared);

  const handle = async (incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> => {
    meter.produced++;
    const refusal = gate(incoming);
    if (refusal) {
      meter.drop(refusal.reason.toLowerCase().replaceAll(" ", "_"));
      outgoing.writeHead(refusal.status, refusal.reason, {
        ...refusal.headers,
        "content-length": 0,
        connection: "close",
      });
      return void outgoing.end();
    }
    if (open.size >= OPEN_REQUESTS) {
      meter.drop("too_many_requests");
      incoming.resume();
      return send(busy(), outgoing);
    }
    open.set(outgoing, 0);
    outgoing.once("close", () => open.delete(outgoing));
    const received = await receive(incoming, outgoing, url, (bytes) => claim(outgoing, bytes));
    if (received instanceof Response) meter.drop(received.status === 429 ? "too_many_requests" : "unreadable");
    else meter.delivered++;
    await send(received instanceof Response ? received : await route(received), outgoing);
  };

  server.on("request", (incoming, outgoing) => {
    handle(incoming, outgoing).catch(({ name, code }) => {
      // An error's message can quote what the client sent.
      log.debug("An HTTP request ended early", { name, code });
      outgoing.destroy();
    });
  });
  server.on("drop", () => {
    meter.produced++;
    meter.drop("too_many_sockets");
  });
  server.on("error", (error) => log.warn("HTTP could not accept a connection", { error }));
  log.info("Listening for HTTP", { url: url.href });
  return {
    url: url.href,
    close: () => {
      server.close().closeAllConnections();
      sessions.close();
      shared.session.close();
    },
  };
}
