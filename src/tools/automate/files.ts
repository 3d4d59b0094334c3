/** Reading and writing the person's rule files. */
import { readText } from "../../../adapters/read-text.js";
import { DeskError, messageOf } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { parseChecked } from "../../base/config/checked.js";
import { schemaForEditors, schemaUrl } from "../../base/config/template.js";
import { MAX_RULES } from "../../engine/rules/rules.js";
import { type Definition, ruleFile, ruleFileFields } from "./definition.js";
import { filesIn, nameOf } from "./names.js";

const FILE_BYTES = 64 * 2 ** 10;

export const ruleSchema = (): object => schemaForEditors("deskwatch rule", ruleFileFields);

export function ruleFileText(definition: object): string {
  return `${JSON.stringify({ $schema: schemaUrl("rule"), version: 1, ...definition }, null, 2)}\n`;
}

/** Throws `invalid`, with the line and the cause. */
export function parseRuleFile(text: string, file: string): Definition {
  if (text.trim() === "") throw new DeskError("invalid", `${file} is empty. Write a rule into it, or remove it.`);
  const { version: _, description: __, name, ...definition } = parseChecked(text, file, ruleFile, "field");
  if (name === undefined || name === nameOf(file)) return definition;
  throw new DeskError("invalid", `${file}: its name is ${quote(name, 64)}. Rename the file, or leave name out.`);
}

/** Gives the rules, and for each broken file the reason. */
export function readRuleFiles(folder: string): { definitions: Map<string, Definition>; broken: Map<string, string> } {
  const definitions = new Map<string, Definition>();
  const broken = new Map<string, string>();
  const files = [...filesIn(folder)];
  for (const [name, file] of files.slice(0, MAX_RULES)) {
    try {
      const text = readText(file, FILE_BYTES);
      if (text === undefined) throw new DeskError("invalid", `${file} leads to no file. Mend the link, or remove it.`);
      definitions.set(name, parseRuleFile(text, file));
    } catch (error) {
      broken.set(name, messageOf(error));
    }
  }
  const [name, file] = files[MAX_RULES] ?? [];
  if (name)
    broken.set(name, `${file} and the files after it are not read: ${MAX_RULES} rules are the limit. Remove some.`);
  return { definitions, broken };
}
