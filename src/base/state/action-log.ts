import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Delivered, ErrorCode } from "../../../streams/errors.js";
import type { Log } from "../../../streams/ports.js";
import { type RotatingLog, rotatingLog } from "../log.js";
import { parseJson } from "../values/json.js";

const FILE_BYTES = 2 ** 20;
/** Oldest first, as winston names them. */
const FILES = ["actions2.jsonl", "actions1.jsonl", "actions.jsonl"] as const;

/** One line of actions.jsonl. It never holds typed text, keys that spell text, a value or a title. */
export interface ActionRecord {
  tool: string;
  /** The process id of the client that asked for it. */
  client?: number;
  ok: boolean;
  code?: ErrorCode;
  delivered: Delivered;
  elapsed_ms: number;
  /** What was delivered, in order: one for an action, several for `steps`. */
  steps: { verb: string; route?: string; app?: string; window?: string; ref?: string; role?: string }[];
}

export type LoggedAction = ActionRecord & { at: string };

/** Reads the logged actions, the oldest first. */
export function readActions(stateDir: string): LoggedAction[] {
  const files = FILES.map((name) => join(stateDir, name)).filter(existsSync);
  const lines = files.flatMap((file) => readFileSync(file, "utf8").split("\n"));
  return lines.flatMap((line) => {
    // A line may be empty, or torn by the daemon's end.
    const action = parseJson<LoggedAction & { version: number }>(line);
    return action?.version === 1 && Array.isArray(action.steps) ? [action] : [];
  });
}

/** What agents did to the desktop, in `actions.jsonl`; older lines move to `actions1.jsonl` and `actions2.jsonl`. */
export class ActionLog {
  private readonly output: RotatingLog;

  constructor(stateDir: string, log: Log) {
    this.output = rotatingLog(join(stateDir, FILES[2]), FILE_BYTES, "\n");
    this.output.logger.on("error", (cause) => log.warn("the action log can't be written", { cause: String(cause) }));
  }

  write(record: ActionRecord): void {
    this.output.logger.info(JSON.stringify({ version: 1, at: new Date().toISOString(), ...record }));
  }

  async close(): Promise<void> {
    const flushed = once(this.output.file, "finish", { signal: AbortSignal.timeout(1000) });
    this.output.logger.end();
    await flushed.catch(() => {});
  }
}
