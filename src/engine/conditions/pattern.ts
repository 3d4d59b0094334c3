/** The regular expression of `matches`. RE2 never backtracks, so its time is at most the text's length times its own size. */
import { RE2JS } from "re2js";
import { DeskError, messageOf } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";

const MAX_PATTERN_CHARS = 500;
/** The size is RE2's count of instructions, which a repetition such as `{500}` multiplies. */
const MAX_SIZE = 1000;
/** A line whose length times the pattern's size is past this could hold the daemon up for more than half a second. */
const MAX_LINE_WORK = 10_000_000;

/** Gives what a line's first match holds: its first group if it has one, else all of it. */
export type Pattern = (line: string) => string | undefined;

function compile(source: string): RE2JS {
  if (source.length > MAX_PATTERN_CHARS)
    throw new DeskError("invalid", `matches takes ${MAX_PATTERN_CHARS} characters at most. Shorten it.`);
  try {
    return RE2JS.compile(source);
  } catch (error) {
    const cure = "Write RE2's syntax, which has no look-around and no back-references; (?i) ignores case.";
    throw new DeskError(
      "invalid",
      `matches is no regular expression (${quote(messageOf(error).replace(/^error parsing regexp: /, ""), 40)}). ${cure}`,
    );
  }
}

/** Throws `invalid`. The pattern that it gives throws `timeout` for a line that is too long for it. */
export function parsePattern(source: string): Pattern {
  const pattern = compile(source);
  const size = pattern.programSize();
  if (size > MAX_SIZE) throw new DeskError("invalid", "matches repeats too much. Use + or * in place of large counts.");
  return (line) => {
    if (line.length * size > MAX_LINE_WORK)
      throw new DeskError("timeout", `a line of ${line.length} characters is too long for this pattern. Shorten that`);
    if (!pattern.test(line)) return undefined;
    const [whole, group] = pattern.exec(line) as (string | undefined)[];
    return group ?? whole;
  };
}
