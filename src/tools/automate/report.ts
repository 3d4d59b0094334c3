/** How a rule reads in a list. */
import { z } from "zod";
import { quote, safeJson } from "../../../streams/text.js";
import type { Session } from "../../engine/call/session.js";
import { isConfined } from "../../engine/desktops/levels.js";
import { plural } from "../../engine/render/lines.js";
import { momentText } from "../../engine/render/news.js";
import type { Rule } from "../../engine/rules/rule.js";
import type { Owner } from "../../engine/rules/rules.js";

export const ruleReport = z.looseObject({
  name: z.string(),
  owner: z.enum(["you", "person", "another connection"]),
  state: z.enum(["starting", "watching", "blind", "held", "done"]),
  why: z.string().optional(),
  watches: z.string().optional(),
  holds: z.boolean().optional(),
  when: z.looseObject({}),
  actions: z.array(z.string()),
  fired: z.number(),
  last_fired: z.string().optional(),
  last_failure: z.looseObject({ at: z.string(), message: z.string() }).optional(),
  lost: z.record(z.string(), z.number()),
  gaps: z.number(),
  ends: z.string().optional(),
});
export type RuleReport = z.output<typeof ruleReport>;

function stateOf({ isDone, memory, sight }: Rule): RuleReport["state"] {
  if (isDone || memory.held) return isDone ? "done" : "held";
  return sight ? (sight.blind ? "blind" : "watching") : "starting";
}

export function reportOf(rule: Rule, owner: Owner, session: Session): RuleReport {
  const { name, when, actions, endsAt } = rule.options;
  const { fired, firedAt, failure, lost, gaps, held } = rule.memory;
  // These quote windows, which may be of a program that only this connection keeps away from.
  const settings = session.settings();
  const seesAsMuch =
    !isConfined(settings) && settings.ignore.every((app) => rule.call.session.settings().ignore.includes(app));
  const mayQuote = owner === session.ended || seesAsMuch;
  const { blind, watches, holds } = (mayQuote && !rule.isDone && rule.sight) || {};
  return {
    name,
    owner: owner === "person" ? owner : owner === session.ended ? "you" : "another connection",
    state: stateOf(rule),
    why: held ?? blind,
    watches,
    holds,
    when: { ...when },
    actions,
    fired,
    last_fired: firedAt,
    last_failure: mayQuote ? failure : undefined,
    lost: { ...lost },
    gaps,
    ends: endsAt === undefined ? undefined : new Date(endsAt).toISOString(),
  };
}

const moment = (at: string): string => momentText(Date.parse(at));

export function reportLines(report: RuleReport): string[] {
  const { name, owner, state, why, watches, holds, when, actions, fired, last_fired, last_failure, gaps, ends } =
    report;
  const losses = Object.entries(report.lost).map(([reason, count]) => `${count} ${reason}`);
  const details = [
    `when ${safeJson(when)}${actions.length > 0 ? `, then ${actions.join(", ")}` : ""}`,
    watches && `watches ${watches}${holds ? "; it holds now, and fires when it next comes true" : ""}`,
    last_fired ? `fired ${plural(fired, "time")}, last at ${moment(last_fired)}` : "has not fired",
    last_failure && `last failed at ${moment(last_failure.at)}: ${last_failure.message}`,
    losses.length > 0 && `left out: ${losses.join(", ")}`,
    gaps > 0 && `could not see ${plural(gaps, "time")}`,
    ends && `ends at ${moment(ends)}, or with its connection`,
  ];
  const whose = { you: "", person: " (the person's)", "another connection": " (another connection's)" }[owner];
  return [
    `rule ${quote(name)}${whose} ${state}${why ? `: ${why}` : ""}`,
    ...details.flatMap((line) => (line ? ` ${line}` : [])),
  ];
}
