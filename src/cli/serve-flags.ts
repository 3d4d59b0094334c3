import { parseArgs } from "node:util";
import type { ServeOptions } from "./serve.js";

export const SERVE_FLAGS = {
  tools: {
    type: "string",
    value: "list",
    help: "toolsets, apart by commas (default: the config's, core,mimo,automate)",
  },
  structured: { type: "boolean", help: "add structuredContent to results" },
  "read-only": { type: "boolean", help: "refuse everything that changes the desktop" },
  only: { type: "string", value: "apps", help: "see and use only these applications, apart by commas" },
  standalone: { type: "boolean", help: "run the daemon inside this process" },
  verbose: { type: "boolean", help: "say more on stderr" },
  workspace: { type: "string", value: "dir", help: "archive shots and actions under .agents/vista-desktop there" },
  "data-dir": { type: "string", value: "dir", help: "in place of --workspace: the folder that holds the sessions" },
  session: { type: "string", value: "id", help: "the archive's session (default: a new one)" },
  resume: { type: "boolean", help: "go on with the existing --session" },
  transport: { type: "string", value: "name", help: "stdio (default), or http, which needs MCP_AUTH_TOKEN" },
  host: { type: "string", value: "address", help: "for http (default: 127.0.0.1)" },
  port: { type: "string", value: "n", help: "for http (default: 3000; 0 takes a free one)" },
} as const;

/**
 * The options of a `serve` command line. Undefined for any other, and for one that needs help, has a mistake, or runs a
 * daemon of its own, with which it must share its modules.
 */
export function plainServeOptions([command, ...args]: string[]): ServeOptions | undefined {
  if (command !== "serve") return undefined;
  try {
    const { "read-only": readOnly, "data-dir": dataDir, ...values } = parseArgs({ args, options: SERVE_FLAGS }).values;
    return values.standalone ? undefined : { ...values, readOnly, dataDir };
  } catch {
    return undefined;
  }
}
