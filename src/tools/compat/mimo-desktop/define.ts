/** The original's shapes of arguments, results and failures. */

import { z } from "zod";
import { DeskError, type ErrorCode, toDeskError } from "../../../../streams/errors.js";
import type { WindowInfo } from "../../../../streams/ports.js";
import type { Call } from "../../../engine/call/call.js";
import type { Session } from "../../../engine/call/session.js";
import { looking } from "../../../engine/windows/look.js";
import { listed, refuseIgnored } from "../../../engine/windows/naming.js";
import type { Reply, Tool } from "../../kit/tool.js";
import { reply, shortText } from "../../mimo/common.js";
import { hwndOf } from "../../mimo/picture.js";
import { observationsOf } from "./observations.js";

/** The caller can mend these by looking again, or by other arguments. */
const CALLERS: ErrorCode[] = ["invalid", "stale", "covered", "not_found", "disabled"];

export const hwnd = z.int().min(1).describe("A window, from desktop_list_windows.");
export const observation_id = shortText.describe("From desktop_observe or desktop_inspect. It is used up.");

/** A text whose limit counts characters, as the original's does, rather than UTF-16 units. */
export function characters(maxLength: number): z.ZodString {
  return z
    .string()
    .refine((text) => text.length <= 2 * maxLength && [...text].length <= maxLength, `at most ${maxLength} characters`)
    .meta({ maxLength });
}

export function describe(window: WindowInfo): object {
  const { pid, title, exe: path = "", minimized, client } = window;
  return { hwnd: hwndOf(window), pid, title, path, minimized, client };
}

export function findWindow(call: Call, handle: number): WindowInfo | undefined {
  return listed(call).find((window) => hwndOf(window) === handle);
}

export function needWindow(call: Call, handle: number): WindowInfo {
  const window = findWindow(call, handle);
  if (window) return refuseIgnored(call, window);
  throw new DeskError("stale", `There is no window ${handle}. Call desktop_list_windows.`);
}

function fail(thrown: Error, session: Session): Reply {
  observationsOf(session).clear();
  const { code, message, delivered, data } = toDeskError(thrown);
  const common = { code, delivered, ...data, retry_automatically: false, observation_invalidated: true };
  if (code === "waiting_for_focus") {
    const next_action =
      "Ask the person to click that window. Then call desktop_observe again; nothing waits meanwhile.";
    return reply({ ok: false, status: code, ...common, note: message, next_action });
  }
  const status = CALLERS.includes(code) || data?.held ? "invalid_state_or_argument" : "operation_failed";
  const next_action = "Observe again before you repeat it: a part of the input may have arrived.";
  return reply({ ok: false, status, error: message, ...common, next_action });
}

export interface Fields extends Record<string, unknown> {
  png?: Buffer;
}

export interface DesktopTool<Input extends z.ZodObject>
  extends Pick<Tool<Input>, "name" | "description" | "input" | "effect"> {
  /** Runs with the window list fresh. */
  run(args: z.output<Input>, call: Call): Promise<Fields>;
}

export function defineDesktopTool<Input extends z.ZodObject>(tool: DesktopTool<Input>): Tool {
  const run = async (args: z.output<Input>, call: Call): Promise<Reply> => {
    const { clock } = call.core;
    const started = clock.now();
    try {
      const { png, ...fields } = await looking(call, () => tool.run(args, call));
      const image = png && { data: png, mimeType: "image/png" };
      return { ...reply({ ok: true, ...fields, elapsed_ms: clock.now() - started }), image, imageFirst: true };
    } catch (thrown) {
      const { code, message, delivered, data, cause } = toDeskError(thrown);
      throw new DeskError(code, message, { delivered, cause, data: { ...data, elapsed_ms: clock.now() - started } });
    }
  };
  return { ...tool, unknownArguments: "ignore", run, fail };
}
