/** What a rule's pipeline starts from. */
import type { Observable } from "rxjs";
import type { RuleMatch, Window } from "../../../streams/model.js";
import type { Tally } from "../../../streams/rules/edges.js";
import type { Call } from "../call/call.js";
import type { Core } from "../call/core.js";
import type { Condition } from "../conditions/condition.js";
import type { MimoHub } from "../mimo/hub.js";

export const RULE_KINDS = ["focus", "window", "announcement", "activity", "mimo"] as const;

/** With `kind` it is about events, and `window`, `text`, `matches`, `above` and `below` then filter those. */
export interface When extends Condition {
  kind?: (typeof RULE_KINDS)[number];
  /** What the event is called: a window's `opened`, an activity's `away`, MiMo's `idle`. */
  event?: string;
  session?: string;
}

/** A rule's own call, which lasts as long as the rule does. */
export interface RuleCall extends Call {
  core: Core & { mimo: MimoHub };
}

export interface Sight {
  /** Why it can't see all that it should. */
  blind?: string;
  /** The window that `blind` is about. */
  window?: Window;
  /** What it watches now, in words. */
  watches: string;
  /** Whether its condition holds now. */
  holds?: boolean;
}

/** What a source tells its rule on the side. */
export interface Keeping {
  start: Tally | undefined;
  tally(tally: Tally): void;
  sight(sight: Sight): void;
  /** For a moment, changes may have passed unseen. */
  gap(): void;
}

/** Emits each time that the condition comes true. It tells of its sight as soon as it has looked once. */
export type Source = (call: RuleCall, when: When, keeping: Keeping) => Observable<RuleMatch>;
