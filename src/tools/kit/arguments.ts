import { z } from "zod";
import { DeskError, messageOf } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { coerce, isRecord } from "../../base/values/coerce.js";
import { plainSchema } from "../../base/values/json-schema.js";
import { nearest } from "../../base/values/nearest.js";
import type { Tool } from "./tool.js";

/** Gemini CLI adds this to every schema, and passes it on. */
const HOST_ARGUMENTS = ["wait_for_previous"];
const REPORTED_ISSUES = 5;

/** Names the place and the rule, never the value: that may be a password. */
function describe(issue: z.core.$ZodIssue): string {
  const place = z.core.toDotPath(issue.path);
  if (issue.code === "invalid_type" && issue.input === undefined) return `${place} is required`;
  return place ? `${place}: ${issue.message.replace(/^Invalid input: /, "")}` : issue.message;
}

/** A tool's arguments, coerced by their declared types and checked. Throws `invalid`. */
export function parseArguments<Input extends z.ZodObject>(
  tool: Pick<Tool<Input>, "name" | "input" | "effect" | "unlisted" | "unknownArguments">,
  raw: unknown,
): z.output<Input> {
  const invalid = (message: string): DeskError =>
    new DeskError("invalid", message, { delivered: tool.effect === "reads" ? undefined : "no" });
  let given: unknown;
  try {
    given = coerce(raw ?? {}, plainSchema(tool.input));
  } catch (error) {
    throw invalid(`Bad arguments for ${tool.name}: ${messageOf(error)} Correct them and call again.`);
  }
  if (!isRecord(given)) throw invalid(`The arguments of ${tool.name} must be an object of names and values.`);

  const declared = Object.keys(tool.input.shape);
  const tolerated = [...HOST_ARGUMENTS, ...(tool.unlisted ?? [])];
  for (const [name, value] of Object.entries(given)) {
    if (declared.includes(name)) continue;
    delete given[name];
    if (value === null || tolerated.includes(name) || tool.unknownArguments === "ignore") continue;
    const listed = declared.filter((known) => !tolerated.includes(known));
    const guess = nearest(name, listed);
    const advice = guess ? `Did you mean "${guess}"? It takes: ${listed.join(", ")}.` : "It takes none.";
    throw invalid(`${tool.name} has no argument ${quote(name, 60)}. ${advice}`);
  }

  const parsed = tool.input.safeParse(given, { reportInput: true });
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, REPORTED_ISSUES).map(describe);
  throw invalid(`Bad arguments for ${tool.name}: ${issues.join("; ")}. Correct them and call again.`);
}
