/** Holds a toolset to the names, arguments and limits of the server that it replaces. */
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { listTools } from "../../src/server/mcp/listing.js";
import { parseArguments } from "../../src/tools/kit/arguments.js";
import type { Tool } from "../../src/tools/kit/tool.js";

/** JSON Schema's keywords, for the limits and the default that are in force, and four of our own. */
export interface Argument {
  type?: string;
  default?: unknown;
  enum?: unknown[];
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  items?: Argument;
  properties?: Record<string, Argument>;
  required?: boolean;
  /** A number out of range is brought into it. */
  clamp?: boolean;
  /** Accepted, but not advertised. */
  unlisted?: boolean;
  nonzero?: boolean;
}

/** A file of test/dialects. */
export interface Dialect {
  source: string;
  /** By type: the limits of each argument that has none of its own. They are enforced, but need not be advertised. */
  implied?: Record<string, Argument>;
  tools: Record<string, { arguments: Record<string, Argument>; readOnly?: boolean }>;
}

export interface DialectOptions {
  /** By tool: optional arguments that only we have. */
  added?: Record<string, string[]>;
  /** By argument name: a valid value, where the plainest one of its type is not. */
  samples?: Record<string, unknown>;
  /** The original passes over arguments that it doesn't know. */
  ignoresUnknown?: boolean;
}

const KEYWORDS = "type default enum pattern minimum maximum minLength maxLength minItems maxItems uniqueItems".split(
  " ",
);

export const readDialect = (name: string): Dialect =>
  JSON.parse(readFileSync(new URL(`../dialects/${name}.json`, import.meta.url), "utf8"));

const mapValues = (record, make) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, make(value, key)]));

/** What an argument or an advertised schema says, in one form. Limits that are only implied are left out. */
function facts(node, implied: Dialect["implied"], required = node.required === true) {
  const own = KEYWORDS.filter((key) => key in node && node[key] !== implied?.[node.type]?.[key]);
  const member = (each, name) =>
    facts(each, implied, Array.isArray(node.required) ? node.required.includes(name) : each.required === true);
  return {
    ...Object.fromEntries(own.map((key) => [key, key === "enum" ? node.enum.toSorted() : node[key]])),
    required,
    ...(node.items && { items: facts(node.items, implied, false) }),
    ...(node.properties && { properties: mapValues(node.properties, member) }),
  };
}

const list = (argument: Argument, length: number) =>
  Array.from({ length }, (_, at) => (argument.uniqueItems && argument.items.enum?.[at]) || sample(argument.items));

function sample(argument: Argument = {}, samples = {}): unknown {
  const { type, minimum = -Infinity, maximum = Infinity, properties = {} } = argument;
  if (argument.enum) return argument.enum[0];
  if (type === "integer" || type === "number") return Math.min(maximum, Math.max(minimum, 1));
  if (type === "boolean") return true;
  if (type === "array") return list(argument, argument.minItems ?? 1);
  if (type !== "object") return "a".repeat(argument.minLength || 1);
  const needed = Object.entries(properties).filter(([, each]) => each.required);
  return Object.fromEntries(needed.map(([name, each]) => [name, samples[name] ?? sample(each)]));
}

const REFUSED = Symbol("refused");

/** Values at and just past each limit, with what must become of them. */
function* trials(argument: Argument): Generator<[given: unknown, outcome: unknown]> {
  const { minimum, maximum, minLength, maxLength, minItems, maxItems, clamp, items, properties = {} } = argument;
  const kept = (value: unknown): [unknown, unknown] => [value, value];
  if (minimum !== undefined) yield* [kept(minimum), [minimum - 1, clamp ? minimum : REFUSED]];
  if (maximum !== undefined) yield* [kept(maximum), [maximum + 1, clamp ? maximum : REFUSED]];
  if (argument.nonzero) yield [0, REFUSED];
  if (argument.enum) yield* [...argument.enum.map(kept), ["none of these", REFUSED]];
  if (argument.pattern) yield ["\0", REFUSED];
  // An optional argument that is empty counts as absent.
  if (minLength && (argument.required || minLength > 1)) yield ["a".repeat(minLength - 1), REFUSED];
  if (maxLength && !argument.enum) yield* [kept("a".repeat(maxLength)), ["a".repeat(maxLength + 1), REFUSED]];
  if (minItems) yield [list(argument, minItems - 1), REFUSED];
  if (maxItems) yield* [kept(list(argument, maxItems)), [list(argument, maxItems + 1), REFUSED]];
  if (argument.uniqueItems) yield [[sample(items), sample(items)], REFUSED];
  for (const [given, outcome] of items ? trials(items) : []) {
    if (outcome === REFUSED) yield [[given, ...list(argument, minItems ?? 1).slice(1)], REFUSED];
  }
  for (const [name, member] of Object.entries(properties)) {
    for (const [given, outcome] of trials(member)) {
      if (outcome === REFUSED) yield [{ ...(sample(argument) as object), [name]: given }, REFUSED];
    }
  }
}

/** Declares the tests: what `tools` advertise, and what their parsers take, against `dialect`. No tool is run. */
export function describeDialect(dialect: Dialect, tools: readonly Tool[], options: DialectOptions = {}): void {
  const listed = listTools(tools, { structured: false, readOnly: false });

  it(`has the tools of ${dialect.source}`, () => {
    expect(listed.map(({ name }) => name).sort()).toEqual(Object.keys(dialect.tools).sort());
  });

  describe.each(Object.entries(dialect.tools))("%s", (name, original) => {
    const whole: Argument = { type: "object", properties: original.arguments };

    it("advertises the original's arguments", () => {
      const { inputSchema, annotations } = listed.find((tool) => tool.name === name);
      const ours = facts(inputSchema, dialect.implied).properties;
      for (const added of options.added?.[name] ?? []) {
        expect(ours[added], added).toMatchObject({ required: false });
        delete ours[added];
      }
      const shown = Object.entries(original.arguments).filter(([, each]) => !each.unlisted);
      expect(ours).toEqual(facts({ properties: Object.fromEntries(shown) }, dialect.implied).properties);
      if (original.readOnly) expect(annotations.readOnlyHint).toBe(true);
    });

    it("takes what the original takes, and no more", () => {
      const tool = tools.find((each) => each.name === name);
      const least = sample(whole, options.samples) as object;
      const outcome = (key: string, value: unknown) => {
        try {
          return parseArguments(tool, JSON.parse(JSON.stringify({ ...least, [key]: value })))[key];
        } catch (error) {
          expect(error.code).toBe("invalid");
          return REFUSED;
        }
      };
      expect(() => parseArguments(tool, least)).not.toThrow();
      if (options.ignoresUnknown) expect(outcome("no_such_argument", 1)).toBeUndefined();
      for (const [key, own] of Object.entries(original.arguments)) {
        const argument = { ...dialect.implied?.[own.type], ...own };
        const valid = options.samples?.[key] ?? sample(argument);
        expect(outcome(key, valid), key).toEqual(valid);
        expect(outcome(key, undefined), `${key} left out`).toEqual(own.required ? REFUSED : own.default);
        for (const [given, wanted] of trials(argument)) {
          expect(outcome(key, given), `${key}: ${JSON.stringify(given).slice(0, 80)}`).toEqual(wanted);
        }
      }
    });
  });
}
