import { z } from "zod";

/** The part of JSON Schema that flat, plain schemas use. */
export interface Schema {
  type?: string;
  enum?: unknown[];
  items?: Schema;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  default?: unknown;
  description?: string;
  [keyword: string]: unknown;
}

const converted = new WeakMap<z.ZodType, Schema>();

/** JSON Schema 2020-12, without what hosts refuse or what tells a model nothing. */
export function plainSchema(source: z.ZodType): Schema {
  const known = converted.get(source);
  if (known) return known;
  const { $schema: _, ...schema } = z.toJSONSchema(source, {
    io: "input",
    override: ({ jsonSchema: node }) => {
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (JSON.stringify(node.additionalProperties) === "{}") node.additionalProperties = true;
      delete node.propertyNames;
    },
  });
  converted.set(source, schema as Schema);
  return schema as Schema;
}
