import type { Desktop } from "../desktops/desktops.js";
import type { Core } from "./core.js";
import type { Session } from "./session.js";

/** One request of one connection. */
export interface Call {
  core: Core;
  /** The desktop that it is about. That is the person's, until its arguments have been looked at. */
  desktop: Desktop;
  session: Session;
  /** Aborted by MCP cancellation or a closed connection. */
  signal: AbortSignal;
  /** Each corner of the primary monitor stops its actions, and not only the top left one. */
  anyCorner?: boolean;
  /** Tells the client how far the call is, if it asked. The server rate-limits it. */
  progress(message: string): void;
  /** Asks the client for the folders of its MCP roots. Empty if it has none, or doesn't answer. */
  clientRoots(): Promise<string[]>;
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

  constructor(call: Call) {
    this.core = call.core;
    this.desktop = call.desktop;
    this.session = call.session;
    this.signal = call.signal;
    this.anyCorner = call.anyCorner;
    this.progress = call.progress;
    this.clientRoots = call.clientRoots;
  }
}
