import { fileURLToPath } from "node:url";
import type { Server, ServerContext } from "@modelcontextprotocol/server";

const ANSWER_MS = 10_000;
const MAX_ROOTS = 100;

function folderOf({ uri }: { uri: string }): string[] {
  try {
    return [fileURLToPath(uri)];
  } catch {
    return [];
  }
}

/** MCP 2026-07-28 has given up roots, and the SDK refuses to ask its clients. */
export async function askForRoots(server: Server, { mcpReq }: ServerContext): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  try {
    const options = { relatedRequestId: mcpReq.id, signal: mcpReq.signal, timeout: ANSWER_MS };
    return (await server.listRoots(undefined, options)).roots.slice(0, MAX_ROOTS).flatMap(folderOf);
  } catch {
    return [];
  }
}
