import { Server } from "@modelcontextprotocol/server";
import { Calls } from "./calls.js";
import type { Connection } from "./connection.js";
import { listTools } from "./listing.js";
import { servePrompts, serveResources } from "./resources.js";
import type { Subscriptions } from "./subscriptions.js";
import { CHANNEL } from "./waking.js";

/** The MCP server of one client, for every protocol version and transport. */
export function createServer(connection: Connection, subscriptions: Subscriptions): Server {
  const { core, session, catalog, structured } = connection;
  const hasPrompts = catalog.prompts.length > 0;
  const hasChannel = catalog.tools.has("rule") && !session.overHttp;
  const server = new Server(
    { name: "deskwatch", version: core.version },
    {
      capabilities: {
        tools: {},
        resources: { subscribe: true },
        ...(hasPrompts && { prompts: {} }),
        ...(hasChannel && { experimental: { [CHANNEL]: {} } }),
      },
      instructions: catalog.instructions || undefined,
    },
  );
  const calls = new Calls(connection, server);

  server.setRequestHandler("tools/list", () => ({
    tools: listTools(catalog.tools.values(), { structured, readOnly: session.readOnly }),
  }));
  server.setRequestHandler("tools/call", ({ params }, context) => calls.tool(params.name, params.arguments, context));

  serveResources(server, catalog, calls, subscriptions);
  if (hasPrompts) servePrompts(server, catalog);
  return server;
}
