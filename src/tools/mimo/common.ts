/** What all `mimo_*` tools share: how they find MiMo, take arguments and answer. */

import { z } from "zod";
import { type Descriptor, placesFor, readDescriptor } from "../../../adapters/mimo/descriptor.js";
import type { Answer } from "../../../adapters/mimo/http.js";
import { DeskError, toDeskError, unsent } from "../../../streams/errors.js";
import { quote, safeJson } from "../../../streams/text.js";
import { first } from "../../../streams/wait.js";
import { mimoSessionId } from "../../base/config/settings.js";
import type { Call } from "../../engine/call/call.js";
import { type Application, mimoOf } from "../../engine/desktops/levels.js";
import { refuseIgnored } from "../../engine/windows/naming.js";
import type { Reply, Tool } from "../kit/tool.js";

const PATH_CHARS = 4096;

/** Throws `blocked` if it is off limits. */
export function mimoFor(call: Call): Application {
  try {
    return refuseIgnored(call, mimoOf(call.session.settings()));
  } catch (error) {
    throw unsent(error);
  }
}

export async function findMimo(call: Call): Promise<Descriptor> {
  const { session, signal } = call;
  mimoFor(call);
  return first(readDescriptor(placesFor(session.settings().mimo_descriptor)), signal);
}

/** An integer whose range is advertised, and into which other values are moved instead of being refused. */
export function clamped(fallback: number, minimum: number, maximum: number, meaning: string): z.ZodDefault<z.ZodInt> {
  return z
    .int()
    .overwrite((value) => Math.min(maximum, Math.max(minimum, value)))
    .default(fallback)
    .meta({ minimum, maximum, description: `${meaning} ${minimum} to ${maximum}, default ${fallback}.` });
}

/** A path or name. The original advertises no limit, so neither do we. */
export const shortText = z.string().refine((text) => text.length <= PATH_CHARS, `at most ${PATH_CHARS} characters`);

const SESSION = "The MiMo session, such as ses_abc123. mimo_list_sessions lists them.";
export const anySessionId = shortText.min(1).describe(SESSION);
export const sessionId = mimoSessionId.describe(SESSION);
export const dir = shortText.optional().describe("The session's project folder.");

export function unknownSession(id: string, answer: Answer): DeskError {
  const message = `MiMo has no session ${quote(id, 80)}. Pick one from mimo_list_sessions; only the person can start a new one.`;
  return new DeskError("not_found", message, { data: { ...answer }, delivered: "no" });
}

/** Only `ok: false` makes a tool error. */
export function reply(fields: object): Reply {
  return { text: safeJson(fields, 2), isError: "ok" in fields && fields.ok === false };
}

export function failure(error: unknown): object {
  const { code, message, data } = toDeskError(error);
  return { ok: false, code, error: message, ...data };
}

export function defineMimoTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return { unknownArguments: "ignore", fail: (error) => reply(failure(error)), ...tool };
}
