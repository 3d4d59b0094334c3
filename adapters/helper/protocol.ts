/** What the daemon and a helper say to each other. */
import { type Delivered, DeskError, type ErrorCode, toDeskError } from "../../streams/errors.js";
import type { Log } from "../../streams/ports.js";
import type { Part } from "./parts.js";

/** How long a helper has to close its adapter. */
export const CLOSE_MS = 2000;

/** Messages that one side holds for another that doesn't read. Past this the helper is replaced. */
const MAX_UNSENT = 4096;

export interface WireError {
  code: ErrorCode;
  message: string;
  delivered?: Delivered;
  data?: Record<string, unknown>;
  cause?: string;
}

export interface Member {
  port: string;
  name: string;
}

export type ToHelper =
  | { type: "call"; id: number; member: Member; args: unknown[] }
  | { type: "subscribe"; id: number; member: Member }
  /** Ends a subscription, or aborts a call, whose reply is then the acknowledgement. */
  | { type: "cancel"; id: number };

export type FromHelper =
  | { type: "ready" }
  /** Before `ready`: the adapter's `open` rejected. After it: the adapter can't go on. */
  | { type: "failed"; error: WireError }
  | { type: "part"; id: number; part: Part }
  | { type: "resolved"; id: number; value: unknown }
  | { type: "rejected"; id: number; error: WireError }
  | { type: "next"; id: number; value: unknown }
  | { type: "log"; level: keyof Log; message: string; fields?: object };

export function toWire(error: unknown): WireError {
  const { code, message, delivered, data, cause } = toDeskError(error);
  return { code, message, delivered, data, cause: cause instanceof Error ? cause.stack : undefined };
}

export function fromWire({ code, message, ...details }: WireError): DeskError {
  return new DeskError(code, message, details);
}

/** Node queues IPC without limit. The result throws for a message that can't be cloned. */
export function boundedSender<Message>(
  send: (message: Message, done: () => void) => void,
  onOverflow: () => void,
): (message: Message, sent?: () => void) => void {
  let unsent = 0;
  return (message, sent) => {
    if (unsent >= MAX_UNSENT) {
      onOverflow();
      return;
    }
    send(message, () => {
      unsent--;
      sent?.();
    });
    unsent++;
  };
}
