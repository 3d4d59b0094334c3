import type { OneAtATime } from "../../../streams/one-at-a-time.js";
import type { ArchiveChoice } from "../../base/archive-choice.js";
import type { Writer } from "./writer.js";

/** A connection's archive. Nothing is written, and none of its code is loaded, until one is bound. */
export interface MemorySlot {
  writer?: Writer;
  /** The folder that the client named with `--workspace`. */
  registered?: string;
  /** Binding a workspace and letting it go wait for each other here. */
  changes: OneAtATime;
  /** Gives the reason, if nothing may be written now. */
  barred(): string | undefined;
  /** Called with what would bind the same session again. */
  announce(place: ArchiveChoice): void;
}
