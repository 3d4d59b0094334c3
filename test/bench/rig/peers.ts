/**
 * Other MCP servers, to compare with. None is a dependency: they are installed into the test cache without their
 * scripts, run with telemetry off, and see only a private desktop. One that can't be installed is "not measured".
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { PrivateDesktop } from "../../../adapters/private-desktop/index.js";
import { installPackage } from "./install.js";

const CALL_MS = 180_000;
const NO_TELEMETRY = { DO_NOT_TRACK: "1", CUA_TELEMETRY_ENABLED: "0", CUA_DRIVER_RS_TELEMETRY_ENABLED: "0" };

const bin = (folder: string, name: string) => join(folder, "node_modules", ".bin", name);

function playwrightConfig({ dir }: PrivateDesktop): string {
  const args = ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const launchOptions = { executablePath: "/usr/bin/chromium", args };
  writeFileSync(join(dir, "playwright.json"), JSON.stringify({ browser: { launchOptions } }));
  return join(dir, "playwright.json");
}

const PEERS = {
  xa11y: { spec: "@crowecawcaw/xa11y@0.15.4", command: (folder: string) => [bin(folder, "xa11y"), "mcp"] },
  "cua-driver": {
    spec: "@trycua/cua-driver@0.34.0",
    command: (folder: string) => [process.execPath, fileURLToPath(new URL("cua-relay.mjs", import.meta.url)), folder],
  },
  "computer-use-mcp": {
    spec: "computer-use-mcp@1.8.0",
    command: (folder: string) => [bin(folder, "computer-use-mcp")],
  },
  Playwright: {
    spec: "@playwright/mcp@0.0.86",
    command: (folder: string, desktop: PrivateDesktop) => [
      bin(folder, "playwright-mcp"),
      "--isolated",
      `--config=${playwrightConfig(desktop)}`,
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  },
};

export type PeerName = keyof typeof PEERS;
export const PEER_NAMES = Object.keys(PEERS) as PeerName[];

/** The text of a call that must succeed. */
export type Call = (tool: string, args?: Record<string, unknown>) => Promise<string>;

export interface Peer {
  client: Client;
  call: Call;
  /** The picture of a call that must give one. */
  picture(tool: string, args?: Record<string, unknown>): Promise<Buffer>;
}

const folders = new Map<PeerName, Promise<string | undefined>>();

function install(name: PeerName): Promise<string | undefined> {
  return installPackage("peers", PEERS[name].spec).catch((error: Error) => {
    console.error(`${name} is not measured, since it could not be installed: ${error.message}`);
    return undefined;
  });
}

/** Undefined if it can't be installed. */
export function installed(name: PeerName): Promise<string | undefined> {
  if (!folders.has(name)) folders.set(name, install(name));
  return folders.get(name) as Promise<string | undefined>;
}

/** Runs `work` with a new server. Undefined if it can't be installed. */
export async function withPeer<T>(
  name: PeerName,
  desktop: PrivateDesktop,
  work: (peer: Peer) => Promise<T>,
): Promise<T | undefined> {
  const folder = await installed(name);
  if (!folder) return undefined;
  const [command = "", ...args] = PEERS[name].command(folder, desktop);
  const env = { ...desktop.env, ...NO_TELEMETRY, HOME: desktop.dir };
  const client = new Client({ name: "benchmark", version: "0" });
  const contentOf = async (tool: string, given: Record<string, unknown> = {}) => {
    const request = { name: tool, arguments: given };
    const { content, isError } = (await client.callTool(request, undefined, { timeout: CALL_MS })) as CallToolResult;
    const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    if (isError) throw Object.assign(new Error(`${name}'s ${tool} failed: ${text}`), { text });
    return { text, image: content.find((part) => part.type === "image") };
  };
  try {
    await client.connect(new StdioClientTransport({ command, args, env, cwd: desktop.dir, stderr: "ignore" }));
    return await work({
      client,
      call: async (tool, given) => (await contentOf(tool, given)).text,
      picture: async (tool, given) => Buffer.from((await contentOf(tool, given)).image?.data ?? "", "base64"),
    });
  } finally {
    await client.close();
  }
}
