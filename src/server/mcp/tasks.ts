/** Calls that outlast their request, as the Tasks extension of MCP 2026-07-28 has them. */
import { type CallToolResult, McpServer, type Server, type ServerContext } from "@modelcontextprotocol/server";
import { declaresTasksExtension, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { toDeskError } from "../../../streams/errors.js";
import { parseArguments } from "../../tools/kit/arguments.js";
import { failureReply, toResult } from "../../tools/kit/result.js";
import { asTask, CALL_S, type Tool } from "../../tools/kit/tool.js";
import type { Calls } from "./calls.js";
import type { Connection } from "./connection.js";
import { KEEP_MS, Tasks } from "./task-store.js";

export interface ToolRequest {
  name: string;
  arguments?: unknown;
  task?: object;
}

/** How one generation of the protocol serves tools. */
export interface ToolService {
  server: Server;
  /** Whether the client says that it knows tasks. */
  isOffered(context: ServerContext): boolean;
  /** Gives the result, or the task that will have it. */
  call(calls: Calls, request: ToolRequest, context: ServerContext): Promise<CallToolResult>;
}

export type ServerInfo = ConstructorParameters<typeof Server>[0];
export type ServerOptions = NonNullable<ConstructorParameters<typeof Server>[1]>;

/** The longest that the call can take as a task. With bad arguments it ends at once. */
export function lengthMs(tool: Tool, raw: unknown): number {
  try {
    return Math.ceil((tool.task?.seconds(parseArguments(asTask(tool), raw)) ?? 0) * 1000);
  } catch {
    return 0;
  }
}

/** Here the server decides, and makes a task only of what a plain call has no time for. */
export function withTasksExtension(connection: Connection, info: ServerInfo, options: ServerOptions): ToolService {
  const tasks = Tasks.of(connection);
  const extension = new TasksExtension(tasks);
  // Only McpServer takes extensions. It would serve the tools itself if it were told of the capabilities.
  const { capabilities = {}, ...rest } = options;
  const { server } = new McpServer(info, { ...rest, extensions: [extension] });
  server.registerCapabilities(capabilities);
  return {
    server,
    isOffered: declaresTasksExtension,
    async call(calls, { name, arguments: raw }, context) {
      const tool = connection.catalog.tools.get(name);
      if (!tool?.task || !declaresTasksExtension(context)) return calls.tool(name, raw, context);
      const ms = lengthMs(tool, raw);
      if (ms <= CALL_S * 1000) return calls.tool(name, raw, context, { mayLast: true });
      try {
        const created = await extension.create(context, { ttlMs: ms + KEEP_MS });
        tasks.start(created.taskId, (task) => calls.tool(name, raw, context, { mayLast: true, task }));
        return created;
      } catch (thrown) {
        return toResult(failureReply(toDeskError(thrown)), false);
      }
    },
  };
}
