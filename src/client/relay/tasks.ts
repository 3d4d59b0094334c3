import { Recent } from "../../../streams/recent.js";
import { errorReply, INVALID_PARAMS, type Message, type Request } from "../../protocol/jsonrpc.js";

/** Twice as many as a daemon keeps for one client. Of an older one, the next daemon says that it has no such task. */
const REMEMBERED_TASKS = 128;

/** The client's tasks, so that it is told why one has gone with its daemon, and its polls don't start another. */
export class KnownTasks {
  /** For each, once its daemon has gone, the cause. */
  private readonly causes = new Recent<string, string | undefined>(REMEMBERED_TASKS);

  /** Notes the task with which a call was answered, if it was. MCP 2025-11-25 wraps it in `task`. */
  answered({ method }: Request, { result }: Message): void {
    const { task, taskId = task?.taskId } = Object(result) as { task?: { taskId?: string }; taskId?: string };
    if (method === "tools/call" && taskId !== undefined) this.causes.set(taskId, undefined);
  }

  lose(cause: string): void {
    for (const [id, earlier] of [...this.causes]) this.causes.set(id, earlier ?? cause);
  }

  /** The answer to a request about a task that has gone. Undefined for any other. */
  refusal({ id, method, params }: Request): Message | undefined {
    const cause = method.startsWith("tasks/") && this.causes.get(String(params?.taskId));
    return cause
      ? errorReply(id, INVALID_PARAMS, `${cause}, and this task went with it. Call the tool again.`)
      : undefined;
  }
}
