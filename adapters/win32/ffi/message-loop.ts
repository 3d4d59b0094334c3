/** The worker's side of a MessageThread. Node's event loop never turns here: the thread waits in Windows. */
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { bind, lastError } from "./bind.js";
import type { Declarations } from "./declarations.js";

export const declarations = {
  constants: {
    INFINITE: 0xffffffff,
    WAIT_FAILED: 0xffffffff,
    QS_ALLINPUT: 0x1cff,
    MWMO_INPUTAVAILABLE: 4,
    PM_REMOVE: 1,
    MAXIMUM_WAIT_OBJECTS: 64,
  },
  structs: {
    MSG: { hwnd: "intptr", message: "uint32", wParam: "uintptr", lParam: "intptr", time: "uint32", pt: ["int32", 2] },
  },
  functions: {
    kernel32: {
      CreateEventW: "intptr (void *, int, int, void *)",
      SetEvent: "int (intptr)",
      CloseHandle: "int (intptr)",
    },
    user32: {
      MsgWaitForMultipleObjectsEx: "uint32 (uint32, intptr *, uint32, uint32, uint32)",
      PeekMessageW: "int (_Out_ MSG *, intptr, uint32, uint32, uint32)",
      DispatchMessageW: "intptr (MSG *)",
    },
  },
} as const satisfies Declarations;

const { user32 } = bind(declarations);
const C = declarations.constants;

/** One place in the wait goes to the message queue, and one to the wake-up event. */
export const MAX_WAITED_HANDLES = C.MAXIMUM_WAIT_OBJECTS - 2;
export const Phase = { running: 0, stopping: 1, stopped: 2 } as const;

export interface ThreadData {
  /** An event that is set after each command. */
  wake: number;
  /** It holds one Phase, which both threads share. */
  phase: Int32Array;
}

export interface MessageLoop<Command> {
  command(command: Command): void;
  /** Runs before each wait, and says what else ends it: a time, or one of these handles. */
  beforeWait?(): { ms?: number; handles?: number[] };
  signalled?(handle: number): void;
  /** Ends all that could call back into JavaScript. */
  stop(): void;
}

export function post<Notice>(notice: Notice): void {
  parentPort?.postMessage(notice);
}

export function stopping(): boolean {
  return Atomics.load((workerData as ThreadData).phase, 0) !== Phase.running;
}

/** Hands over the commands that have come. */
export function receive<Command>(handle: (command: Command) => void): void {
  const port = parentPort as MessagePort;
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) handle(next.message);
}

/** Delivers what waits in this thread's message queue. */
export function dispatchMessages(): void {
  const message = {};
  while (user32.PeekMessageW(message, 0, 0, 0, C.PM_REMOVE)) user32.DispatchMessageW(message);
}

export function runMessageLoop<Command>(loop: MessageLoop<Command>): void {
  const { wake, phase } = workerData as ThreadData;
  try {
    while (!stopping()) {
      dispatchMessages();
      receive(loop.command);
      const { ms = C.INFINITE, handles = [] } = loop.beforeWait?.() ?? {};
      const all = [wake, ...handles];
      const woken = user32.MsgWaitForMultipleObjectsEx(all.length, all, ms, C.QS_ALLINPUT, C.MWMO_INPUTAVAILABLE);
      if (woken === C.WAIT_FAILED) throw new Error(`Waiting for messages failed with error ${lastError()}.`);
      const handle = handles[woken - 1];
      if (handle) loop.signalled?.(handle);
    }
  } finally {
    loop.stop();
    Atomics.store(phase, 0, Phase.stopped);
    Atomics.notify(phase, 0);
  }
}
