import type { Mirror } from "../../../streams/mirror/mirror.js";
import type { Desktop } from "../desktops/desktops.js";
import type { Core, LookingCore } from "./core.js";
import type { Session } from "./session.js";

/** Enough to ask one desktop something, and to wait for it. */
export interface DesktopCall {
  core: Pick<Core, "clock">;
  /** The desktop that it is about. That is the person's, until its arguments have been looked at. */
  desktop: Desktop;
  /** Aborted by MCP cancellation or a closed connection. */
  signal: AbortSignal;
}

/** What a long wait looks again for, since it seldom looks by itself. */
export interface Attention {
  /** Keeps these mirrors of the call's desktop up, in place of the earlier ones. */
  turnTo(call: LookingCall, mirrors: Mirror[]): void;
  heeds(mirror: Mirror): boolean;
  /** When it must look, after a fresh scan, although nothing has happened. */
  readonly dueAt: number;
}

/** Enough to find what a connection's arguments name, as that connection may see it. */
export interface LookingCall extends DesktopCall {
  core: LookingCore;
  session: Session;
  /** Without it, a wait looks again at a change in any window. */
  attention?: Attention;
}

/** One request of one connection. A function that needs less takes one of the two types above. */
export interface Call extends LookingCall {
  core: Core;
  /** Each corner of the primary monitor stops its actions, and not only the top left one. */
  anyCorner?: boolean;
  /** Tells the client how far the call is, if it asked. The server rate-limits it. */
  progress(message: string): void;
  /** Asks the client for the folders of its MCP roots. Empty if it has none, or doesn't answer. */
  clientRoots(): Promise<string[]>;
  /** Has the client put a question to its user. Undefined if it can't. */
  askClient?(question: string, signal: AbortSignal): Promise<boolean | undefined>;
}

/** A part of a call's work that has state of its own. It can be passed wherever the call can. */
export abstract class CallPart implements Call {
  readonly core: Core;
  desktop: Desktop;
  readonly session: Session;
  readonly signal: AbortSignal;
  readonly anyCorner?: boolean;
  readonly progress: Call["progress"];
  readonly clientRoots: Call["clientRoots"];
  readonly askClient: Call["askClient"];

  constructor(call: Call) {
    this.core = call.core;
    this.desktop = call.desktop;
    this.session = call.session;
    this.signal = call.signal;
    this.anyCorner = call.anyCorner;
    this.progress = call.progress;
    this.clientRoots = call.clientRoots;
    this.askClient = call.askClient;
  }
}
