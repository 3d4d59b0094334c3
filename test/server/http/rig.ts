import { type IncomingHttpHeaders, request } from "node:http";
import { text } from "node:stream/consumers";
import {
  type ClientOptions,
  Client as ModernClient,
  StreamableHTTPClientTransport as ModernTransport,
} from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { type CallToolResult, ResourceUpdatedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished, vi } from "vitest";
import { toOutcome } from "../../../src/client/client.js";
import type { Product } from "../../support/product.js";

export const TOKEN = "a-token-for-tests-0123456789abcd";
export const AUTHORIZED = { authorization: `Bearer ${TOKEN}` };
const INFO = { name: "test", version: "0" };
export const INITIALIZE = {
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: INFO },
};

/** Starts `serve --transport http` on a free port. */
export async function startHttp(product: Product, args: string[] = [], env = {}) {
  const flags = ["serve", "--transport", "http", "--port", "0", ...args];
  const started = product.start(flags, { env: { MCP_AUTH_TOKEN: TOKEN, ...env } });
  started.child.stdin.end();
  const address = () => /listening on (\S+)/.exec(started.output.stderr)?.[1] ?? Promise.reject(started.output.stderr);
  return { ...started, url: new URL(await vi.waitFor(async () => address(), { timeout: 60_000 })) };
}
export type Http = Awaited<ReturnType<typeof startHttp>>;

interface Raw {
  method?: string;
  /** Undefined leaves one of the usual headers out. */
  headers?: Record<string, string | undefined>;
  body?: unknown;
}

/** A request with exactly these headers, which `fetch` would not send. */
export function raw(url: URL, { method = "POST", headers, body = method === "POST" ? INITIALIZE : "" }: Raw = {}) {
  const usual = { host: url.host, "content-type": "application/json", accept: "application/json, text/event-stream" };
  const all = Object.entries({ ...usual, ...AUTHORIZED, ...headers }).filter(([, value]) => value !== undefined);
  type Answer = { status?: number; headers: IncomingHttpHeaders; text(): Promise<string>; hangUp(): void };
  return new Promise<Answer>((resolve, reject) => {
    const sent = request(url, { method, headers: Object.fromEntries(all), setHost: false, agent: false }, (got) =>
      resolve({ status: got.statusCode, headers: got.headers, text: () => text(got), hangUp: () => sent.destroy() }),
    );
    onTestFinished(() => void sent.destroy());
    sent.on("error", reject).end(typeof body === "string" ? body : JSON.stringify(body));
  });
}

type Arguments = Record<string, unknown>;
type Options = { signal?: AbortSignal; onprogress?: () => void };

export async function legacyClient(url: URL) {
  const client = new Client(INFO);
  const updated = vi.fn();
  client.setNotificationHandler(ResourceUpdatedNotificationSchema, updated);
  onTestFinished(() => client.close());
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers: AUTHORIZED } }));
  return {
    client,
    updated,
    subscribe: (uri: string) => client.subscribeResource({ uri }),
    call: async (name: string, args: Arguments = {}, options?: Options) =>
      toOutcome((await client.callTool({ name, arguments: args }, undefined, options)) as CallToolResult),
  };
}

export async function modernClient(url: URL, options: ClientOptions = {}) {
  const client = new ModernClient(INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } }, ...options });
  const updated = vi.fn();
  client.setNotificationHandler("notifications/resources/updated", updated);
  onTestFinished(() => client.close());
  await client.connect(new ModernTransport(url, { requestInit: { headers: AUTHORIZED } }));
  return {
    client,
    updated,
    subscribe: (uri: string) => client.listen({ resourceSubscriptions: [uri] }),
    call: async (name: string, args: Arguments = {}, options?: Options) =>
      toOutcome((await client.callTool({ name, arguments: args }, options)) as CallToolResult),
  };
}
