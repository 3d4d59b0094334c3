/** The `rule` tool: an agent's own rules, and a list of all. */
import { z } from "zod";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { inTime } from "../../../streams/wait.js";
import { isRecord } from "../../base/values/coerce.js";
import { soughtOf } from "../../engine/conditions/condition.js";
import { guardAllowed } from "../../engine/pipeline/permission.js";
import { findRef, lostRef } from "../../engine/query/target.js";
import type { Rule } from "../../engine/rules/rule.js";
import { namedOrWorking } from "../../engine/windows/naming.js";
import { desktopFor, on } from "../../engine/windows/routing.js";
import type { ToolCall } from "../kit/call.js";
import { DAY_S, defineTool, type Reply } from "../kit/tool.js";
import { agentActions, checkAim, type Definition, ruleManners, whenSchema } from "./definition.js";
import { flowFor } from "./flows/listing.js";
import { storedName } from "./names.js";
import { reportLines, reportOf, ruleReport } from "./report.js";
import { addAgentRule, removeAgentRule } from "./start.js";

/** All of a connection's rules must fit into one greeting of the next daemon. */
const DEFINITION_BYTES = 4000;
/** An answer waits this long for the first look of a rule. */
const FIRST_LOOK_MS = 10_000;

function refuseProgram(given: unknown, context: z.RefinementCtx): unknown {
  const message = "only the person's rules can run a program. Ask them to add it with `deskwatch rule add`";
  if (isRecord(given) && "run" in given) context.addIssue({ code: "custom", message });
  return given;
}

const input = z.object({
  action: z.enum(["add", "list", "remove"]).optional().describe("Default: add with when, else list."),
  name: storedName.optional().describe("Adding it again replaces it."),
  when: whenSchema.optional().describe("The fields of wait_for, or an event's kind."),
  then: z.preprocess(refuseProgram, agentActions).optional().describe("What to do besides telling you."),
  ...ruleManners,
  ttl_s: z.number().min(1).max(DAY_S).optional().describe("Default and most: a day."),
});
type Arguments = z.output<typeof input>;

/** A rule that names no window is tied to the one that its connection works in now. */
async function withWindow(call: ToolCall, { when }: Pick<Definition, "when">): Promise<[ToolCall, Definition["when"]]> {
  if (when.kind !== undefined) return [call, when];
  const there = on(call, await desktopFor(call, when, "working"));
  const ref = soughtOf(when).selector?.ref;
  if (ref === undefined && when.window !== undefined) return [there, when];
  await there.desktop.watcher.relist(call.signal);
  const window = ref === undefined ? namedOrWorking(there, undefined) : findRef(there, ref)?.mirror.window;
  if (!window) throw lostRef(call, ref as string);
  return [there, { ...when, window: window.id }];
}

async function afterFirstLooks({ core, signal }: ToolCall, rules: Rule[]): Promise<void> {
  const starting = rules.filter(({ sight, isDone }) => !sight && !isDone);
  await inTime(FIRST_LOOK_MS, core.clock, signal, (limited) =>
    Promise.all(starting.map((rule) => rule.looked(limited))),
  );
}

async function add({ name, when, ttl_s = DAY_S, action: _, ...rest }: Arguments, call: ToolCall): Promise<Reply> {
  const { core, session } = call;
  if (name === undefined || when === undefined) throw new DeskError("invalid", "add needs name and when.");
  if (rest.then?.steps || rest.then?.flow || (session.readOnly && rest.then?.notify)) guardAllowed(call);
  if (rest.then?.flow) flowFor(call, rest.then.flow);
  const [there, tied] = await withWindow(call, { when });
  const definition = { ...rest, when: tied };
  checkAim(definition);
  if (Buffer.byteLength(JSON.stringify(definition)) > DEFINITION_BYTES)
    throw new DeskError("invalid", `A rule takes ${DEFINITION_BYTES} bytes at most. Give it fewer or shorter steps.`);
  const rule = addAgentRule(there, {
    name,
    definition,
    endsAt: core.journal.now() + ttl_s * 1000,
    isolated: there.desktop.name !== undefined,
  });
  await afterFirstLooks(call, [rule]);
  const report = reportOf(rule, session.ended, session);
  return { text: reportLines(report).join("\n"), data: () => ({ rules: [report] }) };
}

function remove({ name }: Arguments, call: ToolCall): Reply {
  const { rules } = call.core;
  if (name === undefined) throw new DeskError("invalid", "remove needs name.");
  if (!rules.find(call.session.ended, name)) {
    if (rules.find("person", name))
      throw new DeskError("blocked", `${quote(name)} is the person's. They remove it with \`deskwatch rule remove\`.`);
    const candidates = rules.of(call.session.ended).map(({ options }) => options.name);
    throw new DeskError("not_found", `You have no rule ${quote(name)}. It may have ended.`, { data: { candidates } });
  }
  removeAgentRule(call, name);
  return { text: `removed rule ${quote(name)}`, data: () => ({ rules: [] }) };
}

async function list({ name }: Arguments, call: ToolCall): Promise<Reply> {
  const { all, problems } = call.core.rules;
  const chosen = all.filter(({ rule }) => name === undefined || rule.options.name === name);
  await afterFirstLooks(
    call,
    chosen.map(({ rule }) => rule),
  );
  const rules = chosen.map(({ rule, owner }) => reportOf(rule, owner, call.session));
  const lines = [...rules.flatMap(reportLines), ...problems.map((problem) => `problem: ${problem}`)];
  return { text: lines.join("\n") || "no rules", data: () => ({ rules, problems }) };
}

export const rule = defineTool({
  name: "rule",
  description:
    "Have deskwatch watch for you, for up to a day and at no cost: a build that fails, a message, a dialog. A rule fires " +
    "each time its condition comes true, also in a window that is covered or opens later. You are told in your next " +
    "result, and by watch with kinds rule.",
  input,
  output: z.looseObject({ rules: z.array(ruleReport), problems: z.array(z.string()).optional() }),
  effect: "both",
  run: async (args, call) => ({ add, list, remove })[args.action ?? (args.when ? "add" : "list")](args, call),
});
