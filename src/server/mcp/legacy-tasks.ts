/** Tasks as MCP 2025-11-25 has them, for which the SDK has only the types. */
import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  RELATED_TASK_META_KEY,
  Server,
  type Task,
} from "@modelcontextprotocol/server";
import type { DetailedTask } from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";
import { toDeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { first } from "../../../streams/wait.js";
import { Calls } from "./calls.js";
import type { Connection } from "./connection.js";
import { KEEP_MS, Tasks } from "./task-store.js";
import { lengthMs, type ServerInfo, type ServerOptions, type ToolService } from "./tasks.js";

const CAPABILITY = { list: {}, cancel: {}, requests: { tools: { call: {} } } };
const ofOne = { params: z.looseObject({ taskId: z.string() }) };
const ofPage = { params: z.looseObject({ cursor: z.string().optional() }) };

const invalid = (message: string): ProtocolError => new ProtocolError(ProtocolErrorCode.InvalidParams, message);

/** This version calls a task failed whose result is an error, and its clients then read only the message. */
function toLegacy(task: DetailedTask): Task {
  const { taskId, status, createdAt, lastUpdatedAt, ttlMs: ttl, pollIntervalMs: pollInterval } = task;
  const result = task.status === "completed" ? (task.result as CallToolResult) : undefined;
  const [block] = result?.isError ? result.content : [];
  const failure = block?.type === "text" && { status: "failed" as const, statusMessage: block.text };
  return { taskId, status, createdAt, lastUpdatedAt, ttl, pollInterval, ...failure };
}

function serveTasks(server: Server, tasks: Tasks, waits: Calls): void {
  server.setRequestHandler("tasks/get", ofOne, ({ taskId }) => toLegacy(tasks.describe(taskId)));
  server.setRequestHandler("tasks/list", ofPage, ({ cursor }) => {
    if (cursor !== undefined) throw invalid("All tasks fit on one page. Ask without a cursor.");
    return { tasks: tasks.list().map(toLegacy) };
  });
  server.setRequestHandler("tasks/cancel", ofOne, async ({ taskId }) => {
    const { status } = toLegacy(tasks.describe(taskId));
    if (status !== "working") throw invalid(`The task has ended already, as ${status}.`);
    await tasks.cancel(taskId);
    return toLegacy(tasks.describe(taskId));
  });
  server.setRequestHandler("tasks/result", ofOne, async ({ taskId }, context) => {
    await waits.run(context, ({ signal }) => first(tasks.ended$(taskId), signal));
    const task = await tasks.get(taskId);
    if (task.status !== "completed") throw invalid("The task was cancelled, and has no result. Call the tool again.");
    return { ...task.result, _meta: { [RELATED_TASK_META_KEY]: { taskId } } };
  });
}

/** Here the client decides, by adding `task` to a call. */
export function withLegacyTasks(connection: Connection, info: ServerInfo, options: ServerOptions): ToolService {
  const { core, catalog } = connection;
  const tasks = Tasks.of(connection);
  const server = new Server(info, { ...options, capabilities: { ...options.capabilities, tasks: CAPABILITY } });
  serveTasks(server, tasks, new Calls(connection, server));
  const announce = async (id: string): Promise<void> =>
    server.notification({ method: "notifications/tasks/status", params: toLegacy(tasks.describe(id)) });
  return {
    server,
    isOffered: () => server.getClientCapabilities()?.tasks !== undefined,
    async call(calls, { name, arguments: raw, task: wanted }, context) {
      if (!wanted) return calls.tool(name, raw, context);
      const tool = catalog.tools.get(name);
      if (!tool?.task) {
        const message = `${quote(name, 60)} can't run as a task. Call it without "task".`;
        throw new ProtocolError(ProtocolErrorCode.MethodNotFound, message.toWellFormed());
      }
      const { taskId } = await tasks.create({ ttlMs: lengthMs(tool, raw) + KEEP_MS }).catch((thrown) => {
        const { code, message } = toDeskError(thrown);
        throw new ProtocolError(ProtocolErrorCode.InternalError, message, { code });
      });
      const task = toLegacy(tasks.describe(taskId));
      tasks.start(taskId, (signal) => calls.tool(name, raw, context, { mayLast: true, task: signal }));
      tasks.ended$(taskId).subscribe(() => {
        announce(taskId).catch((error) => core.log.debug("A task's end could not be sent", { error }));
      });
      // The SDK lets no answer to tools/call pass without content.
      return { content: [], task };
    },
  };
}
