/** As much of JSON-RPC as the relay needs, since loading an SDK would triple its start-up time. */
import type { Readable } from "node:stream";
import { parseJson } from "../base/values/json.js";
import { readLines } from "./lines.js";

export type Id = string | number;

export interface Message {
  jsonrpc: "2.0";
  id?: Id | null;
  method?: string;
  params?: {
    uri?: unknown;
    requestId?: Id;
    taskId?: unknown;
    notifications?: { resourceSubscriptions?: string[] };
    _meta?: Record<string, unknown>;
  };
  result?: unknown;
  error?: { code: number; message: string };
}

export type Request = Message & { id: Id; method: string };

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

function isId(value: unknown): value is Id {
  return typeof value === "string" || Number.isSafeInteger(value);
}

export function isRequest(message: Message): message is Request {
  return message.method !== undefined && isId(message.id);
}

export function errorReply(id: unknown, code: number, message: string): Message {
  return { jsonrpc: "2.0", id: isId(id) ? id : null, error: { code, message } };
}

/** The error that answers what a client's line parsed to, unless that is a message. */
function refusalOf(message: Message | null | undefined): Message | undefined {
  if (message === undefined) {
    return errorReply(null, PARSE_ERROR, "The line is not JSON. Send one JSON-RPC message on each line.");
  }
  if (Array.isArray(message)) {
    return errorReply(null, INVALID_REQUEST, "Batches are not supported. Send one message on each line.");
  }
  if (message?.jsonrpc === "2.0") {
    const asks = typeof message.method === "string" && (message.id === undefined || isId(message.id));
    if (asks || (message.method === undefined && ("result" in message || "error" in message))) return undefined;
  }
  const rule = 'A message needs "jsonrpc": "2.0" and a "method", and its "id" must be a string or an integer.';
  return errorReply(message?.id, INVALID_REQUEST, rule);
}

/** The id of a request of which only a piece is known: its beginning or, as the TypeScript SDKs put it last, its end. */
function idInPiece(piece: string, which: "head" | "tail"): Id | null {
  const id = String.raw`"id"\s*:\s*(?:(-?\d{1,15})|"([^"\\]*)")`;
  const found = piece.match(which === "head" ? String.raw`^\s*\{[^{]*?${id}\s*,` : `${id}[^{}]*}$`);
  return found ? (found[2] ?? Number(found[1])) : null;
}

export interface MessageHandlers {
  message(message: Message, line: string): void;
  /** The error that answers a line which is no message. */
  refuse(reply: Message): void;
}

/** Reads what a client sends. Nothing in it ends the reading. */
export function readMessages(source: Readable, maxBytes: number, on: MessageHandlers): void {
  const onLine = (line: string): void => {
    const message = parseJson<Message>(line);
    const refusal = refusalOf(message);
    if (refusal) on.refuse(refusal);
    else on.message(message as Message, line);
  };
  let answered = false;
  readLines(source, maxBytes, onLine, (piece, which) => {
    if (which === "tail" && answered) return;
    const id = idInPiece(piece, which);
    answered = id !== null;
    if (!answered && which === "head") return;
    on.refuse(errorReply(id, INVALID_REQUEST, `The message is longer than ${maxBytes} bytes. Send less at a time.`));
  });
}

/** The `subscriptions/listen` that a message acknowledges, if it does, with the resources that were granted. */
export function listenOf({ method, params }: Message): { id: Id; uris: string[] } | undefined {
  if (method !== "notifications/subscriptions/acknowledged") return undefined;
  const id = params?._meta?.["io.modelcontextprotocol/subscriptionId"] as Id;
  return { id, uris: params?.notifications?.resourceSubscriptions ?? [] };
}
