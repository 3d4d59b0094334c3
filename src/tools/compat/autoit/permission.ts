import { DeskError } from "../../../../streams/errors.js";
import type { Call } from "../../../engine/call/call.js";

const WHAT = {
  allow_shutdown: "Logging off, suspending and shutting down are",
  allow_run_as: "Starting programs as another user is",
};

export function requireAllowed({ session }: Call, key: keyof typeof WHAT): void {
  if (session.settings()[key]) return;
  throw new DeskError("blocked", `${WHAT[key]} switched off. The person can set "${key}" in deskwatch's config.`);
}
