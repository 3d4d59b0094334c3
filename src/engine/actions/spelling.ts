import { DeskError } from "../../../streams/errors.js";
import { asPattern } from "../../../streams/text.js";

/** The phrase as the text spells it: exactly, else in another case and with other white space. */
export function spelling(text: string, phrase: string, label: string): string {
  const escaped = asPattern(phrase);
  const matches =
    text.match(new RegExp(escaped, "gu")) ?? text.match(new RegExp(escaped.replace(/\s+/g, "\\s+"), "giu"));
  if (matches?.length === 1) return matches[0];
  const data = { candidates: [] };
  if (!matches) throw new DeskError("not_found", `${label} does not hold that phrase. Read it first.`, { data });
  throw new DeskError("ambiguous", `${label} holds that phrase ${matches.length} times. Pass a longer one.`, { data });
}
