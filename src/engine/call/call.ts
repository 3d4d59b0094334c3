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
  /** Tells the client how far the call is, if it asked. The server rate-limits it. */
  progress(message: string): void;
  /** Asks the client for the folders of its MCP roots. Empty if it has none, or doesn't answer. */
  clientRoots(): Promise<string[]>;
}
