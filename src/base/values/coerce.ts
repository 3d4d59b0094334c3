/** Values as models and environment variables give them. What can't be converted is left for the parser to refuse. */
import { DeskError } from "../../../streams/errors.js";
import { parseJson } from "./json.js";
import type { Schema } from "./json-schema.js";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const TRUE = /^(true|yes|on|1)$/i;
const FALSE = /^(false|no|off|0)$/i;

/** For a list that states no limit of its own. */
const MAX_ITEMS = 1000;

/** Fields in which an empty string is content. */
const VERBATIM = new Set(["text", "value"]);

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function fromJson(value: unknown): unknown {
  return typeof value === "string" && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value;
}

function toText(value: unknown, choices: unknown[] | undefined): unknown {
  const text = typeof value === "number" || typeof value === "boolean" ? String(value) : value;
  if (typeof text !== "string" || choices?.includes(text)) return text;
  return choices?.find((choice) => String(choice).toLowerCase() === text.trim().toLowerCase()) ?? text;
}

/** The parser reports every wrong item before it counts them, so a list that is too long must not reach it. */
function toList(value: unknown, { items = {}, maxItems = MAX_ITEMS }: Schema, place: string): unknown {
  const parsed = fromJson(value);
  if (typeof parsed === "string" && parsed.trimStart().startsWith("[")) return parsed;
  const holdsNoCommas = items.enum !== undefined || items.type === "number" || items.type === "integer";
  const split = typeof parsed === "string" && holdsNoCommas ? parsed.split(",", maxItems + 1) : [parsed];
  const list: unknown[] = Array.isArray(parsed) ? parsed : split;
  if (list.length > maxItems) {
    throw new DeskError("invalid", `${place}: Too big: expected at most ${maxItems} items.`);
  }
  return list.map((item, at) => coerce(item, items, `${place}[${at}]`));
}

function toRecord(value: unknown, { properties = {}, required = [] }: Schema, place: string): unknown {
  const parsed = fromJson(value);
  if (!isRecord(parsed)) return parsed;
  const fields = Object.entries(parsed).flatMap(([name, field]): [string, unknown][] => {
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!schema) return [[name, field]];
    const mayBeEmpty = schema.type === "string" && (VERBATIM.has(name) || required.includes(name));
    return field === null || (field === "" && !mayBeEmpty)
      ? []
      : [[name, coerce(field, schema, place ? `${place}.${name}` : name)]];
  });
  return Object.fromEntries(fields);
}

/**
 * Converts a value to its declared type. In an object, `null` and an unused option's `""` mean absent.
 * Throws `invalid` for a list past its limit, which it names by `place`.
 */
export function coerce(value: unknown, schema: Schema, place = ""): unknown {
  switch (schema.type) {
    case "string":
      return toText(value, schema.enum);
    case "number":
    case "integer":
      return typeof value === "string" && DECIMAL.test(value.trim()) ? Number(value) : value;
    case "boolean": {
      const word = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
      if (TRUE.test(word)) return true;
      return FALSE.test(word) ? false : value;
    }
    case "array":
      return toList(value, schema, place);
    case "object":
      return toRecord(value, schema, place);
    default:
      return value;
  }
}
