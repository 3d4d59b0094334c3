/** As much of JSON-RPC as the relay needs, since loading an SDK would triple its start-up time. */
import type { Readable } from "node:stream";
import { readLines } from "./lines.js";

export type Id = string | number;

export interface Message {
  jsonrpc: "2.0";
  id?: Id | null;
  method?: string;
  params?: {
    uri?: unknown;
    requestId?: Id;
    notifications?: { resourceSubscriptions?: string[] };
    _meta?: Record<string, unknown>;
  };
  result?: unknown;
  error?: { code: number; message: string };
}

export type Request = Message & { id: Id; method: string };

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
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

/** A client's line as a message, or the error that answers it. */
function parseLine(line: string): { message: Message } | { refusal: Message } {
  let message: Message | null;
  try {
    message = JSON.parse(line);
  } catch {
    return { refusal: errorReply(null, PARSE_ERROR, "The line is not JSON. Send one JSON-RPC message on each line.") };
  }
  if (Array.isArray(message)) {
    return { refusal: errorReply(null, INVALID_REQUEST, "Batches are not supported. Send one message on each line.") };
  }
  if (message?.jsonrpc === "2.0") {
    const asks = typeof message.method === "string" && (message.id === undefined || isId(message.id));
    if (asks || (message.method === undefined && ("result" in message || "error" in message))) return { message };
  }
  const rule = 'A message needs "jsonrpc": "2.0" and a "method", and its "id" must be a string or an integer.';
  return { refusal: errorReply(message?.id, INVALID_REQUEST, rule) };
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
  let answered = false;
  readLines(source, maxBytes, {
    line: (line) => {
      const parsed = parseLine(line);
      if ("refusal" in parsed) on.refuse(parsed.refusal);
      else on.message(parsed.message, line);
    },
    tooLong: (piece, which) => {
      if (which === "tail" && answered) return;
      const id = idInPiece(piece, which);
      answered = id !== null;
      if (!answered && which === "head") return;
      on.refuse(errorReply(id, INVALID_REQUEST, `The message is longer than ${maxBytes} bytes. Send less at a time.`));
    },
  });
}

/** The `subscriptions/listen` that a message acknowledges, if it does, with the resources that were granted. */
export function listenOf({ method, params }: Message): { id: Id; uris: string[] } | undefined {
  if (method !== "notifications/subscriptions/acknowledged") return undefined;
  const id = params?._meta?.["io.modelcontextprotocol/subscriptionId"] as Id;
  return { id, uris: params?.notifications?.resourceSubscriptions ?? [] };
}
