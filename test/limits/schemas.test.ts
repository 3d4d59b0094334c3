/** Each limit in the schemas of the tools and the config, at it and past it. */
import { expect, it } from "vitest";
import { parseConfig } from "../../src/base/config/file.js";
import { settingsSchema } from "../../src/base/config/settings.js";
import { plainSchema, type Schema } from "../../src/base/values/json-schema.js";
import { parseArguments } from "../../src/tools/kit/arguments.js";
import { TOOLSETS } from "../../src/tools/toolsets.js";
import { useMemoryStage } from "../support/memory/stage.js";

/** Past any limit that a schema may keep to itself. */
const FAR = { string: 70_000, array: 2000, number: 1e9, integer: 1e9 };
/** Texts whose limit is in bytes or whole characters, which their tools count. */
const CHECKED_LATER = ["mimo_send_message message", "mimo_send_and_watch message", "window_type text"];

interface Field {
  path: string;
  schema: Schema;
  /** The whole object, with this value in the field. */
  holding(value: unknown): Record<string, unknown>;
}

/** A value of the field that has this size: a number itself, or a text or list of that length. */
function sized(schema: Schema, size: number): unknown {
  if (schema.type === "string") return "a".repeat(size);
  return schema.type === "array" ? Array(size).fill(sample(schema.items)) : size;
}

function sample(schema: Schema): unknown {
  if (schema.enum || schema.type === "boolean") return schema.enum?.[0] ?? true;
  if (schema.type !== "object")
    return sized(schema, Number(schema.minimum ?? schema.minLength ?? schema.minItems ?? 1));
  return Object.fromEntries((schema.required ?? []).map((name) => [name, sample(schema.properties[name])]));
}

function* fieldsOf(schema: Schema, path = "", holding = (value) => value): Generator<Field> {
  if (/^(string|array|number|integer)$/.test(schema.type) && !schema.enum) yield { path, schema, holding };
  if (schema.items)
    yield* fieldsOf(schema.items, `${path}[0]`, (item) => holding(Array(schema.minItems || 1).fill(item)));
  for (const [name, each] of Object.entries(schema.properties ?? {})) {
    const within = (value) => holding({ ...(sample(schema) as object), [name]: value });
    yield* fieldsOf(each, path ? `${path}.${name}` : name, within);
  }
}

function messageOf(work: () => unknown): string {
  try {
    work();
    return "";
  } catch (error) {
    return error.message;
  }
}

/** What `parse` says of the field at this size. */
function complaint({ path, schema, holding }: Field, size: number, parse): string {
  const message = messageOf(() => parse(holding(sized(schema, size))));
  return (
    message.split(/; |\. Correct/).find((part) => part.includes(` ${path}: `) || part.startsWith(`${path}: `)) ?? ""
  );
}

/** `[at, past]` for each limit: those of the schema, and those that only the refusal of a far size states. */
function limitsOf(field: Field, parse): [number, number][] {
  const { minimum, minLength, minItems, maximum, maxLength, maxItems } = field.schema;
  let [least, most] = [minimum ?? minLength ?? minItems, maximum ?? maxLength ?? maxItems] as number[];
  if (most === undefined) {
    const [, from, sign, to] =
      /(?:(\d+) to |at most (±)?)(\d+)/.exec(complaint(field, FAR[field.schema.type], parse)) ?? [];
    if (to) [least, most] = [from ? Number(from) : sign ? -to : least, Number(to)];
  }
  // An empty text stands for an absent one.
  const hasLeast = least !== undefined && (field.schema.type !== "string" || least > 1);
  return [...(hasLeast ? [[least, least - 1]] : []), ...(most === undefined ? [] : [[most, most + 1]])] as never;
}

const settings = [...fieldsOf(plainSchema(settingsSchema))];
const readSettings = (values) => parseConfig(JSON.stringify(values), "config.json");
const stage = useMemoryStage();
const seen = new Set();

it.each(Object.keys(TOOLSETS))("holds the limits of every argument of %s", async (name) => {
  // The arguments are made up, so nothing may act on them.
  const caller = await stage.connect({ tools: name, variables: { DESKWATCH_ALLOW_INPUT: "false" } });
  let tried = 0;
  for (const tool of (await TOOLSETS[name]()).tools.filter((each) => !seen.has(each) && seen.add(each))) {
    const parse = (args) => parseArguments(tool, args);
    for (const field of fieldsOf(plainSchema(tool.input))) {
      const { path, schema, holding } = field;
      const limits = limitsOf(field, parse);
      const where = `${tool.name} ${path}`;
      if (/string|array/.test(schema.type) && !CHECKED_LATER.includes(where))
        expect
          .soft(limits.filter(([at, past]) => past > at).length || schema.pattern, `${where} has no limit`)
          .toBeTruthy();
      for (const [at, past] of limits) {
        expect.soft(complaint(field, at, parse), `${where} at ${at}`).not.toMatch(/Too |at most \d|Expected \d/);
        // These move a number into its range, as their originals do.
        if (/^(mimo_|clipGet)/.test(tool.name) && !messageOf(() => parse(holding(sized(schema, past))))) {
          expect.soft(parse(holding(past))[path], where).toBe(at);
          continue;
        }
        const { isError, text } = await caller.call(tool.name, holding(sized(schema, past)));
        expect
          .soft(isError ? text : "accepted", `${where} at ${past}`)
          .toMatch(new RegExp(`${path.replace(/\W/g, "\\$&")}: [^;]*${Math.abs(at)}\\b`));
        tried++;
      }
    }
  }
  expect(tried).toBeGreaterThan(5);
});

it("holds the limits of every setting", () => {
  const limits = settings.flatMap((field) => limitsOf(field, readSettings).map((pair) => ({ ...field, pair })));
  expect(limits.length).toBeGreaterThan(15);
  for (const { path, schema, holding, pair } of limits) {
    const [at, past] = pair.map((size) => holding(sized(schema, size)));
    expect(readSettings(at)).toMatchObject(at);
    expect(() => readSettings(past)).toThrow(new RegExp(`line 1: ${path}: .*${pair[0]}`));
  }
});
