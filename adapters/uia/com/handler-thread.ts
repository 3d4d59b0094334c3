/** The one thread that adds and removes event handlers. It makes each call that it is sent, and answers with the result. */
import { parentPort } from "node:worker_threads";
import { COM, ole32 } from "./calls.js";
import { C } from "./declarations.js";

export type HandlerMethod = Extract<
  keyof typeof COM.IUIAutomation2 | keyof typeof COM.IUIAutomation6,
  `${"Add" | "Remove"}${string}`
>;

/** A method, the object whose it is, and its arguments. */
export type HandlerCall = [HandlerMethod, bigint, ...unknown[]];

const methods = { ...COM.IUIAutomation2, ...COM.IUIAutomation6 };

ole32.CoInitializeEx(null, C.COINIT_MULTITHREADED);
parentPort?.on("message", ([method, ...args]: HandlerCall) => parentPort?.postMessage(methods[method](...args)));
