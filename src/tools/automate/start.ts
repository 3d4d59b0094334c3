/** Makes a running rule of a definition. */
import { DeskError, messageOf } from "../../../streams/errors.js";
import { createSession, type Session } from "../../engine/call/session.js";
import type { Desktop } from "../../engine/desktops/desktops.js";
import { sessionsOf } from "../../engine/rules/listening.js";
import { Rule, type RuleEvent, type RuleMemory, type RuleOptions } from "../../engine/rules/rule.js";
import type { ToolCore } from "../kit/call.js";
import { actionsOf } from "./actions.js";
import type { Definition } from "./definition.js";

/** Where a rule runs, and with whose limits. */
export interface Origin {
  core: ToolCore;
  desktop: Desktop;
  session: Session;
}

type Own = Pick<RuleOptions, "name" | "endsAt" | "memory" | "keep" | "tell">;

/** It has a session of its own, so that its steps don't move its owner's working window or use up its news. */
export function ruleOf({ core, desktop, session: owner }: Origin, definition: Definition, own: Own): Rule {
  if (definition.when.kind === "mimo" && sessionsOf({ session: owner }, definition.when).length === 0)
    throw new DeskError("invalid", 'kind mimo needs session, since the config has no "mimo_sessions".');
  const { pid, cwd, readOnly, path, memory, consents, settings } = owner;
  const session = createSession({ pid, cwd, readOnly, path, memory, consents, settings }, core.journal.cursor);
  for (const [window, view] of owner.seen) session.seen.set(window, view);
  const call = { core, desktop, session, signal: session.ended, progress() {}, clientRoots: async () => [] };
  return new Rule(call, { ...definition, ...actionsOf(definition), ...own });
}

/** An agent's rule as its relay keeps it, to be started again by the daemon's successor. */
export interface KeptRule {
  name: string;
  definition: Definition;
  endsAt: number;
  /** It watches an isolated desktop. */
  isolated?: boolean;
  memory?: RuleMemory;
}

export function addAgentRule(origin: Origin, kept: KeptRule): Rule {
  const { core, session } = origin;
  const { name, definition, endsAt } = kept;
  const rule = ruleOf(origin, definition, {
    name,
    endsAt,
    memory: kept.memory,
    keep: (memory) => session.keepRule?.(name, { ...kept, memory }),
    tell: (event) => core.rules.tell(session.ended, event),
  });
  core.rules.add(session.ended, rule);
  session.keepRule?.(name, { ...kept, memory: rule.memory });
  rule.ended$.subscribe(() => removeAgentRule(origin, name));
  return rule;
}

export function removeAgentRule({ core, session }: Origin, name: string): void {
  core.rules.remove(session.ended, name);
  session.keepRule?.(name, undefined);
}

/** Goes on with the rules that a client had with an earlier daemon. One that can't is said to have ended. */
export function restoreAgentRules(origin: Origin, rules: object[]): void {
  const { core, session } = origin;
  for (const kept of rules as KeptRule[]) {
    try {
      if (kept.isolated) throw new DeskError("stale", "its desktop ended with the last daemon");
      addAgentRule(origin, kept);
    } catch (error) {
      const event = core.journal.append({ kind: "rule", rule: kept.name, op: "ended", why: messageOf(error) });
      core.rules.tell(session.ended, event as RuleEvent);
      session.keepRule?.(kept.name, undefined);
    }
  }
}
