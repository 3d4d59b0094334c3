/** What the WinEvent pump and its thread share. */
import type { Declarations } from "./declarations.js";

export const declarations = {
  constants: {
    WINEVENT_OUTOFCONTEXT: 0,
    OBJID_WINDOW: 0,
    EVENT_OBJECT_REORDER: 0x8004,
    OBJID_CLIENT: -4,
    OBJID_CARET: -8,
    OBJID_CURSOR: -9,
    CHILDID_SELF: 0,
    GA_ROOT: 2,
    SYNCHRONIZE: 0x100000,
    ERROR_INVALID_PARAMETER: 87,
  },
  functions: {
    kernel32: { OpenProcess: "intptr (uint32, int, uint32)", CloseHandle: "int (intptr)" },
    user32: {
      SetWinEventHook: "intptr (uint32, uint32, intptr, void *, uint32, uint32, uint32)",
      UnhookWinEvent: "int (intptr)",
      GetAncestor: "intptr (intptr, uint32)",
    },
  },
} as const satisfies Declarations;

export interface WinEvent {
  event: number;
  hwnd: number;
  objectId: number;
  childId: number;
}

export interface WinEventFilter {
  /** Each range names its first and its last event. */
  ranges: readonly (readonly [number, number])[];
  /** If it is given, only the events of that process are heard. */
  pid?: number;
  /** Only events about a top-level window itself, or about a window that is gone. */
  topLevel?: boolean;
}

export interface WinEventBatch {
  /** Each distinct event once, in the order of their last occurrence. None is about the caret or the pointer. */
  events: WinEvent[];
  /** Counts the repeats that were left out. */
  merged: number;
  /** Events that found the batch full. If there are any, anything may have changed. */
  dropped: number;
}

export type PumpCommand =
  | { kind: "hook"; id: number; filter: WinEventFilter }
  | { kind: "await-exit"; id: number; pid: number }
  | { kind: "cancel" | "flush"; id: number }
  /** The last batches have been taken, so more may be sent. */
  | { kind: "taken" };

export type PumpNotice =
  { kind: "batches"; batches: Map<number, WinEventBatch> } | { kind: "exited" | "flushed" | "refused"; id: number };
