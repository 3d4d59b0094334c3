/** Reading a JSON file that people edit against its schema, so that a fault is named with its line. */
import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import type { z } from "zod";
import { quote } from "../../../streams/text.js";
import { plainSchema, type Schema } from "../values/json-schema.js";
import { nearest } from "../values/nearest.js";
import { brokenAt, parseObject } from "./text.js";

export function causeOf(issue: z.core.$ZodIssue): string {
  return issue.message.replace(/^Invalid input: /, "").replace(/\.$/, "");
}

/** The node at the path, or where that is missing the nearest above it. */
function nodeAt(root: Node | undefined, path: PropertyKey[]): Node | undefined {
  const node = root && findNodeAtLocation(root, path as string[]);
  return node ?? (path.length > 0 ? nodeAt(root, path.slice(0, -1)) : root);
}

function explain(
  issue: z.core.$ZodIssue,
  root: Node | undefined,
  schema: Schema,
  noun: string,
): [Node | undefined, string] {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") {
    const key = issue.keys[0] as string;
    const holder = path.reduce<Schema | undefined>((own, part) => own?.properties?.[String(part)], schema);
    const guess = nearest(key, Object.keys(holder?.properties ?? {}));
    return [nodeAt(root, [...path, key]), `there is no ${noun} ${quote(key, 60)} (the nearest is "${guess}")`];
  }
  const node = nodeAt(root, path);
  const place = path.filter((part) => typeof part === "string").join(".");
  if (place !== "version") return [node, [place, causeOf(issue)].filter(Boolean).join(": ")];
  const isLater = node?.type === "number";
  const cause = isLater
    ? "this deskwatch reads version 1 only (a later one needs an update)"
    : "expected the number 1, without quotes";
  return [node, `version: ${cause}`];
}

/** The second of two properties with one name, in this object or any below it. */
function repeatedIn({ type, children = [] }: Node): Node | undefined {
  const names = new Set<unknown>();
  const isRepeated = (property: Node): boolean => names.size === names.add(property.children?.[0]?.value).size;
  return (type === "object" ? children.find(isRepeated) : undefined) ?? children.map(repeatedIn).find(Boolean);
}

/** An empty text is an empty object. `noun` is what its keys are called. Throws `invalid`, with the line and the cause. */
export function parseChecked<T>(text: string, file: string, schema: z.ZodType<T>, noun: string): T {
  const root = parseObject(text, file);
  const repeated = root && repeatedIn(root);
  if (repeated)
    throw brokenAt(file, text, repeated.offset, `${quote(String(repeated.children?.[0]?.value), 60)} is set twice`);
  const { $schema: _, ...values } = root ? getNodeValue(root) : { $schema: undefined };
  const parsed = schema.safeParse(values);
  if (parsed.success) return parsed.data;
  // A later version explains unknown keys, and a misspelt key explains one that is missing.
  const { issues } = parsed.error;
  const issue =
    issues.find(({ path }) => path[0] === "version") ??
    issues.find(({ code }) => code === "unrecognized_keys") ??
    (issues[0] as z.core.$ZodIssue);
  const [node, cause] = explain(issue, root, plainSchema(schema), noun);
  throw brokenAt(file, text, node?.offset ?? 0, cause);
}
