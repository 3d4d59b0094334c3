import type { View } from "../../../streams/mirror/view.js";
import type { WindowInfo } from "../../../streams/ports.js";
import type { Application } from "../desktops/levels.js";
import type { Action } from "./action.js";
import type { Delivery, Route } from "./delivery.js";

export type { Route };
export type Verification = "verified" | "preexisting" | "not_performed";

/** Sends an action by one route. */
export type Deliver = (delivery: Delivery) => Promise<void>;

/** An action whose target is resolved: what the pipeline guards, delivers, settles and reports. */
export interface Plan {
  /** For the action log, so never application or typed text. */
  verb: string;
  /** The result's first words, such as `clicked e6 checkbox "Remember me"`. */
  summary(): string;
  window?: WindowInfo;
  /** Without a window: whose level counts, if not that of `"*"`. Null where the action asks `guardUse` by itself. */
  application?: Application | null;
  /** The call named the window or an element in it, rather than leave it to the default. */
  named?: boolean;
  element?: View;
  /** `none`: it is no input to the window's content, so a modal dialog or a disabled element doesn't stop it. */
  input?: "none";
  /** A disabled element takes it too, as one does the wheel. */
  whileDisabled?: true;
  /** Rejects as `unsupported`, with nothing delivered, where the element can't do it. */
  pattern?: Deliver;
  /** The pattern does less than real input would, so `auto` takes it only where real input is forbidden. */
  patternIsPartial?: boolean;
  /** It nearly always has an effect, which may be slow to start. */
  isPress?: boolean;
  /** Sends messages to the window, wherever it is. */
  background?: Deliver;
  /** Rejects if the action must not begin, or go on. Real input asks again before its first event, and along the way. */
  invariant?(): Promise<void>;
  /** Runs with the window in front. */
  foreground?: Deliver;
  /** The route to report, where a later part of the action has chosen its own. */
  routeTaken?(): Route | undefined;
  /** After settling: checks the outcome, and rejects as `unverified` if it is wrong. */
  verify?(): Promise<Verification>;
  /**
   * With this, the next field may be filled without a wait for quiet. It is asked once the last has settled, rejects as
   * `unverified` if the outcome has been undone, and gives a clause if it has changed.
   */
  verifyLater?(): Promise<string | undefined>;
  /** After it: the whole names of what its `value` has chosen. */
  chosen?(): string;
  /** Gives the fields that this kind of action adds to its result. */
  fields?(): Record<string, unknown>;
}

/** Finds an action's target, and says how each route would deliver it. It sends nothing. */
export type Planner = (action: Action) => Promise<Plan>;
