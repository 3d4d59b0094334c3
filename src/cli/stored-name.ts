import { quote } from "../../streams/text.js";
import { UsageError } from "../protocol/knock.js";
import { storedName } from "../tools/automate/names.js";

/** Throws `invalid` for a name under which nothing can be stored. */
export function checkName(name: string, of: "rule" | "flow" | "secret"): void {
  const { error } = storedName.safeParse(name);
  if (error)
    throw new UsageError("invalid", `${quote(name, 64)} can't be a ${of}'s name: ${error.issues[0]?.message}.`);
}
