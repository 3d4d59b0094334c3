import type { Effect } from "../../../streams/effect.js";
import type { Delivered } from "../../../streams/errors.js";
import type { View } from "../../../streams/mirror/view.js";
import type { EventBody, Point, Rect } from "../../../streams/model.js";
import type { WindowInfo } from "../../../streams/ports.js";
import type { ActionRecord } from "../../base/state/action-log.js";
import type { Call } from "../call/call.js";
import type { Booking } from "../desktops/booking.js";
import type { Bystander } from "./bystander.js";
import type { Fields } from "./record.js";

export type Route = "pattern" | "background" | "foreground";
export type Verification = "verified" | "preexisting" | "not_performed";

/** A call in its turn at the desktop. Its signal is the job's. */
export interface Stage extends Call {
  /** Whether anything of the current action has reached the application. */
  delivered: Delivered;
  /** How far a long delivery got, for when it is interrupted. */
  howFar?: string;
  /** Begun just before the job's first delivery. */
  effect?: Effect;
  /** The job's effect on the desktops that it has left. */
  elsewhere?: EventBody[];
  /** Further steps follow in this job, so this one need not be sure that nothing changed. */
  more?: boolean;
  /** The effect's signs before the latest action, or before its last part where that is a press. */
  signsBefore?: number;
  /** The window of the latest action. */
  window?: WindowInfo;
  /** What the latest action did to the pixels of a window whose tree can't tell. */
  pixels?: { changed: boolean; rect?: Rect };
  /** The elements acted on, for the archive. */
  elements?: View[];
  /** The job is archived with these fields, also if it sends nothing. */
  archiveAs?: Fields;
  /** Each corner of the primary monitor is an abort corner. */
  anyCorner?: boolean;
  /** While it is set, clicks and keys go to this window as messages. */
  behind?: WindowInfo;
  /** Where those messages say that the pointer is. */
  pointerBehind?: Point;
  /** From the latest action's first background input until it has settled. */
  bystander?: Bystander;
  /** The latest action's. */
  invariant?: Plan["invariant"];
  readonly booking: Booking;
  readonly record: ActionRecord["steps"];
}

/** An action whose target is resolved: what the pipeline guards, delivers, settles and reports. */
export interface Plan {
  /** For the action log, so never application or typed text. */
  verb: string;
  /** The result's first words, such as `clicked e6 checkbox "Remember me"`. */
  summary(): string;
  window?: WindowInfo;
  /** The call named the window or an element in it, rather than leave it to the default. */
  named?: boolean;
  element?: View;
  /** `none`: it is no input to the window's content, so a modal dialog or a disabled element doesn't stop it. */
  input?: "none";
  /** Rejects as `unsupported`, with nothing delivered, where the element can't do it. */
  pattern?(): Promise<void>;
  /** The pattern does less than real input would, so `auto` takes it only where real input is forbidden. */
  patternIsPartial?: boolean;
  /** It nearly always has an effect, which may be slow to start. */
  isPress?: boolean;
  /** Sends messages to the window, wherever it is. */
  background?(): Promise<void>;
  /** Rejects if the action must not begin, or go on. Real input asks again before its first event, and along the way. */
  invariant?(): Promise<void>;
  /** Runs with the window in front. */
  foreground?(): Promise<void>;
  /** After settling: checks the outcome, and rejects as `unverified` if it is wrong. */
  verify?(): Promise<Verification>;
  /** Further result fields. */
  fields?(): Record<string, unknown>;
}

/** Marks a call that may reach the application, so that a failure says truly whether anything did. */
export async function send<T>(stage: Stage, call: () => Promise<T>): Promise<T> {
  const before = stage.delivered;
  if (before === "no") stage.delivered = "unknown";
  try {
    const result = await call();
    stage.delivered = "yes";
    return result;
  } catch (error) {
    if ((error as { delivered?: Delivered }).delivered === "no") stage.delivered = before;
    throw error;
  }
}
