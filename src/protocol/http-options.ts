/** What `serve --transport http` asks of the daemon. The relay loads this, and nothing else of HTTP. */
import { DeskError } from "../../streams/errors.js";
import { quote } from "../../streams/text.js";

export const MCP_PATH = "/mcp";
const DEFAULT_HOST = "127.0.0.1";
const DEFAULT_PORT = 3000;
const TOKEN_CHARS = { min: 32, max: 1024 };

export interface HttpOptions {
  host: string;
  /** With 0, the system picks a free port. */
  port: number;
  token: string;
  /** Exact values of the Host and Origin headers, in lower case. Empty means the listener's own address. */
  hosts: string[];
  origins: string[];
}

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1)$/i.test(host);

function readList(env: NodeJS.ProcessEnv, name: string, shape: RegExp, example: string): string[] {
  const items = env[name]?.toLowerCase().match(/[^\s,]+/g) ?? [];
  const wrong = items.find((item) => !shape.test(item));
  if (wrong === undefined) return items;
  throw new DeskError("invalid", `${name} holds ${quote(wrong, 80)}. List exact values, such as ${example}.`);
}

function readToken(env: NodeJS.ProcessEnv): string {
  const token = env.MCP_AUTH_TOKEN?.trim() ?? "";
  const { min, max } = TOKEN_CHARS;
  if (token.length >= min && token.length <= max && /^[!-~]+$/.test(token)) return token;
  const rule = `HTTP needs MCP_AUTH_TOKEN: ${min} to ${max} ASCII characters without spaces.`;
  throw new DeskError("invalid", `${rule} This prints one: node -p "crypto.randomBytes(32).toString('hex')"`);
}

export function readHttpOptions(flags: { host?: string; port?: number }, env: NodeJS.ProcessEnv): HttpOptions {
  const host = flags.host?.replace(/^\[(.*)\]$/, "$1") || DEFAULT_HOST;
  const token = readToken(env);
  const hosts = readList(env, "MCP_ALLOWED_HOSTS", /^[^/*]+$/, "desk.example:3000");
  const origins = readList(env, "MCP_ALLOWED_ORIGINS", /^[a-z][\w+.-]*:\/\/[^/*]+$/, "https://app.example");
  if (hosts.length === 0 && !isLoopback(host)) {
    const cure = "Set MCP_ALLOWED_HOSTS to the names, with their port, by which clients will reach it.";
    throw new DeskError("invalid", `--host ${quote(host, 80)} is not a loopback address. ${cure}`);
  }
  return { host, port: flags.port ?? DEFAULT_PORT, token, hosts, origins };
}
