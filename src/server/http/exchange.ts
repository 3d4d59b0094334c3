/** One request and its response, between Node's server and the SDK's web types. */

import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import { readBody } from "../../../adapters/read-body.js";
import { parseJson } from "../../base/values/json.js";
import { MESSAGE_BYTES } from "../../protocol/handshake.js";
import { errorReply, INVALID_REQUEST, type Message, PARSE_ERROR } from "../../protocol/jsonrpc.js";
import { mendArguments } from "../mcp/socket.js";

export interface Exchange {
  /** Without its body. Its signal is aborted when the response has ended, or the client has gone. */
  request: Request;
  body: unknown;
  /** The body's one message, or those of a batch. */
  messages: Message[];
  /** Resolves when the client has taken what was sent to it. */
  drained(): Promise<void>;
}

export function errorResponse(status: number, message: string, code = INVALID_REQUEST): Response {
  return Response.json(errorReply(null, code, message), { status });
}

/** Gives the response at once for a request that can't be read. */
export async function receive(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  url: URL,
  /** Makes room for a body of this size, or gives the refusal. */
  claim: (bytes: number) => Response | undefined,
): Promise<Exchange | Response> {
  const { method = "" } = incoming;
  if (!["POST", "GET", "DELETE"].includes(method)) {
    return new Response(null, { status: 405, headers: { allow: "POST, GET, DELETE" } });
  }
  const ended = new AbortController();
  outgoing.once("close", () => ended.abort());
  let body: unknown;
  if (method === "POST") {
    let refusal: Response | undefined;
    const text = await readBody(incoming, (bytes) => {
      if (bytes <= MESSAGE_BYTES) refusal = claim(bytes);
      return bytes <= MESSAGE_BYTES && !refusal;
    });
    if (text === undefined) {
      // The rest is thrown away as it comes, since many clients read no answer until they have sent it all.
      incoming.resume();
      return refusal ?? errorResponse(413, `The body is longer than ${MESSAGE_BYTES} bytes. Send less at a time.`);
    }
    body = parseJson(text);
    if (body === undefined) return errorResponse(400, "The body is not JSON. Send one JSON-RPC message.", PARSE_ERROR);
  }
  const messages: Message[] = [body ?? []].flat().map(Object);
  messages.forEach(mendArguments);
  const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
  const drained = async (): Promise<void> => {
    if (outgoing.writableNeedDrain) await once(outgoing, "drain", { signal: ended.signal }).catch(() => {});
  };
  return { request: new Request(url, { method, headers, signal: ended.signal }), body, messages, drained };
}

/** Rejects if the client goes first, which also cancels the response's stream. */
export async function send(response: Response, outgoing: ServerResponse): Promise<void> {
  outgoing.writeHead(response.status, Object.fromEntries(response.headers));
  if (!response.body) return void outgoing.end();
  outgoing.flushHeaders();
  await pipeline(Readable.fromWeb(response.body as ReadableStream), outgoing);
}

export function whenEnded({ request: { signal } }: Exchange, then: () => void): void {
  if (signal.aborted) then();
  else signal.addEventListener("abort", then, { once: true });
}
