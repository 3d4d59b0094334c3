/** The SDK's check of results against their schemas. By itself it would compile each schema anew for every client. */
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

const ajv = new AjvJsonSchemaValidator();
const compiled = new Map<string, ReturnType<typeof ajv.getValidator>>();

export const jsonSchemaValidator = {
  getValidator(schema: Parameters<typeof ajv.getValidator>[0]) {
    const key = JSON.stringify(schema);
    const validator = compiled.get(key) ?? ajv.getValidator(schema);
    compiled.set(key, validator);
    return validator;
  },
} as AjvJsonSchemaValidator;
