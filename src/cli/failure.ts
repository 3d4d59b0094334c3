import { messageOf } from "../../streams/errors.js";
import { note } from "../base/output.js";
import { UsageError } from "../protocol/knock.js";

export function reportFailure(error: unknown): void {
  note(messageOf(error));
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
