import { once } from "node:events";
import { type ClientRequest, type IncomingMessage, request } from "node:http";
import { from, throwError, timeout } from "rxjs";
import { abortError, DeskError, type ErrorCode } from "../../streams/errors.js";
import { parseRedacted } from "../../streams/mimo/redact.js";
import { first } from "../../streams/wait.js";
import { readBody } from "../read-body.js";
import type { Descriptor } from "./descriptor.js";

const ERROR_BODY_BYTES = 8192;
const BODY_BYTES = 16 * 2 ** 20;
const ANSWER_MS = 15_000;

const REFUSALS: Record<number, [ErrorCode, string]> = {
  400: ["invalid", "It needs a message that is not blank, and a model such as xiaomi/mimo-x-pro-preview."],
  401: ["blocked", "It refused the descriptor's token. Restart MiMo, so that it writes a new one."],
  403: ["blocked", "It does not allow this request. Check that deskwatch supports this release of MiMo."],
  404: ["not_found", "It knows no such session or route. Check session_id."],
  409: ["busy", "A turn is running in that session, or waits for the person's permission. Watch it, then send again."],
  503: ["busy", "Its engine is not ready, or nobody is logged in. Look at MiMo's window, then try again."],
};

/**
 * Starts a GET under /v1, or with `json` a POST. It has an agent of its own, which no proxy variable reaches, and
 * follows no redirect.
 */
export function send({ port, token }: Descriptor, path: string, accept: string, json?: string): ClientRequest {
  const headers = { authorization: `Bearer ${token}`, accept, ...(json && { "content-type": "application/json" }) };
  const method = json ? "POST" : "GET";
  return request({ host: "127.0.0.1", port, method, path: `/v1${path}`, headers, agent: false }).end(json);
}

export function sessionPath(session: string, route: string, dir?: string): string {
  const encoded = (text: string): string => encodeURIComponent(text.toWellFormed());
  return `/sessions/${encoded(session)}/${route}${dir ? `?dir=${encoded(dir)}` : ""}`;
}

export function unreachable({ port, file }: Descriptor, { code }: NodeJS.ErrnoException): DeskError {
  const message = `MiMo does not answer on 127.0.0.1:${port} (${code}), so ${file} may be stale. Start or restart MiMo.`;
  return new DeskError("unresponsive", message, { delivered: code === "ECONNREFUSED" ? "no" : undefined });
}

/** Undefined if it is too long: a body that we cut could end in half the token. */
async function readRedacted(response: IncomingMessage, token: string, maxBytes: number): Promise<unknown> {
  const text = await readBody(response, (bytes) => bytes <= maxBytes);
  return text === undefined ? undefined : parseRedacted(text, token);
}

export interface Answer {
  http: number;
  /** Free of secrets. Null where it was not wanted, or is an error's and too long. */
  body: unknown;
}

/** An answer that is not the one asked for, as an error whose data is `{http, body}`. */
export function toError({ http, body }: Answer): DeskError {
  const unexpected = "That is not what MiMo's API answers, and no redirect is followed. Restart MiMo, then try again.";
  const [code, advice] = REFUSALS[http] ?? ["unsupported", unexpected];
  return new DeskError(code, `MiMo answered HTTP ${http}. ${advice}`, { data: { http, body } });
}

export async function refusal({ token }: Descriptor, response: IncomingMessage): Promise<Answer> {
  const body = await readRedacted(response, token, ERROR_BODY_BYTES).catch(() => null);
  return { http: response.statusCode ?? 0, body: body ?? null };
}

export interface Question {
  /** The body, which makes the request a POST. */
  json?: string;
  ms?: number;
  /** A success's body is not read. */
  statusOnly?: boolean;
}

/** One request, never repeated. It rejects only where there is no whole answer. */
export async function ask(
  descriptor: Descriptor,
  path: string,
  signal: AbortSignal,
  { json, ms = ANSWER_MS, statusOnly }: Question = {},
): Promise<Answer> {
  if (signal.aborted) throw abortError(signal);
  const asking = send(descriptor, path, "application/json", json).on("error", () => {});
  const read = async (): Promise<Answer> => {
    const [response] = (await once(asking, "response")) as [IncomingMessage];
    const http = response.statusCode ?? 0;
    if (http >= 300) return refusal(descriptor, response);
    const body = statusOnly ? null : await readRedacted(response, descriptor.token, BODY_BYTES);
    if (body !== undefined) return { http, body };
    const message = `MiMo's answer is larger than ${BODY_BYTES / 2 ** 20} MiB, and was not read. Look at that session in MiMo's window, or start a new one there.`;
    throw new DeskError("unsupported", message);
  };
  const late = (): DeskError =>
    new DeskError("unresponsive", `MiMo did not answer within ${ms / 1000} s. Look at its window, or restart it.`);
  try {
    return await first(from(read()).pipe(timeout({ first: ms, with: () => throwError(late) })), signal);
  } catch (error) {
    throw error instanceof DeskError ? error : unreachable(descriptor, error as NodeJS.ErrnoException);
  } finally {
    asking.destroy();
  }
}
