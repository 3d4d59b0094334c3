import type { Server, ServerContext } from "@modelcontextprotocol/server";

/**
 * Has the host ask its user a question, and gives whether they agreed. Undefined where the host has no form for that,
 * or speaks MCP 2026-07-28, in which a server sends no requests.
 */
export async function askUser(
  server: Server,
  { mcpReq }: ServerContext,
  message: string,
  signal: AbortSignal,
): Promise<boolean | undefined> {
  if (!server.getClientCapabilities()?.elicitation) return undefined;
  try {
    const form = { message, requestedSchema: { type: "object", properties: {} } } as const;
    return (await server.elicitInput(form, { relatedRequestId: mcpReq.id, signal })).action === "accept";
  } catch {
    return undefined;
  }
}
