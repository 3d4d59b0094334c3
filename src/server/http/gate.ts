/** Who may talk to a listener. Only Host, Origin and Authorization count: anyone can write a forwarded header. */
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { type HttpOptions, MCP_PATH } from "../../protocol/http-options.js";

export interface Refusal {
  status: number;
  /** The status line's words, and in snake case the counter's name. */
  reason: string;
  headers?: Record<string, string>;
}

/** Digests have one length, so the comparison's time tells nothing of the token's. */
const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** `own` is the address that the listener got. */
export function createGate(options: HttpOptions, own: URL): (request: IncomingMessage) => Refusal | undefined {
  const local = [own.hostname, "localhost", "127.0.0.1", "[::1]"].map((name) => name + (own.port && `:${own.port}`));
  const hosts = options.hosts.length > 0 ? options.hosts : local;
  const origins = options.origins.length > 0 ? options.origins : hosts.map((host) => `http://${host}`);
  const token = digest(options.token);
  return ({ headersDistinct, url }) => {
    // A header that is sent twice then matches nothing.
    const header = (name: string): string | undefined => headersDistinct[name]?.join(", ");
    if (!hosts.includes(header("host")?.toLowerCase() ?? "")) return { status: 403, reason: "Host Not Allowed" };
    const origin = header("origin")?.toLowerCase();
    if (origin !== undefined && !origins.includes(origin)) return { status: 403, reason: "Origin Not Allowed" };
    const given = /^Bearer +(.*)$/i.exec(header("authorization") ?? "")?.[1] ?? "";
    if (!timingSafeEqual(digest(given), token)) {
      return { status: 401, reason: "Unauthorized", headers: { "www-authenticate": "Bearer" } };
    }
    return url?.split("?")[0] === MCP_PATH ? undefined : { status: 404, reason: "Not Found" };
  };
}
