/** A condition's fields as the flags of `wait` and `rule add`. The daemon checks their values. */
import { type Command, InvalidArgumentError } from "commander";
import type { When } from "../engine/rules/source.js";

export type ConditionFlags = Omit<When, "quiet_s"> & { quietS?: number };

function number(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError("Give a number, such as 99.5.");
  return Number(text);
}

export function withConditionFlags(command: Command): Command {
  return command
    .option("--window <window>", "a window's id, or part of its title or application name")
    .option("--target <selector>", "an element in it")
    .option("--text <text>", "this text shows")
    .option("--state <state>", "present (default), absent, enabled, focused or checked")
    .option("--matches <pattern>", "a line matches this regular expression")
    .option("--above <n>", "the first number is above this", number)
    .option("--below <n>", "the first number is below this", number)
    .option("--changed", "the target or the window has changed")
    .option("--quiet-s <n>", "it has not changed for so many seconds", number)
    .option("--kind <kind>", "an event came: focus, window, announcement, activity or mimo")
    .option("--event <name>", "with --kind: such as opened, away, or MiMo's idle or permission")
    .option("--session <id>", "with --kind mimo: the session");
}

export function whenOf(flags: ConditionFlags): When {
  const { window, target, text, state, matches, above, below, changed, quietS, kind, event, session } = flags;
  return { window, target, text, state, matches, above, below, changed, quiet_s: quietS, kind, event, session };
}
