import { messageOf } from "../../streams/errors.js";
import { UsageError } from "../client/dial.js";
import { note } from "./output.js";

export function reportFailure(error: unknown): void {
  note(messageOf(error));
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
