/** A tool's schema as a command's words and flags, and what was given as the tool's arguments. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { readText } from "../../adapters/read-text.js";
import { messageOf } from "../../streams/errors.js";
import { plainSchema, type Schema } from "../base/values/json-schema.js";
import { UsageError } from "../protocol/knock.js";
import type { Tool } from "../tools/kit/tool.js";

export type Arguments = Record<string, unknown>;

/** The arguments that may also be given as bare words, in this order. */
const WORDS: Record<string, string[]> = {
  map: ["window"],
  shot: ["window"],
  ocr: ["window"],
  wait_for: ["target"],
  read: ["target"],
  windows: ["action", "window"],
  click: ["target"],
  type: ["text"],
  press: ["keys"],
  act: ["action", "target", "value"],
  move: ["target"],
  scroll: ["target"],
  drag: ["target", "to_target"],
  clipboard: ["action", "text"],
  launch: ["command", "args"],
};

/** A command takes these in another way: a picture needs a file, whose ending is its format, and steps are words. */
const NO_FLAGS = ["with_shot", "format", "steps"];
/** These tools put their `text` somewhere, so it may be long, and hold what no shell passes unharmed. */
const WRITERS = ["type", "clipboard"];
const TEXT_FILE_BYTES = 4 * 2 ** 20;

export const dashed = (name: string): string => name.replaceAll("_", "-");

const isNumber = ({ type }: Schema): boolean => type === "number" || type === "integer";
/** PowerShell hands an unquoted `1,2` to a script as `1 2`. */
const numbersIn = (text: string): string[] => text.match(/[^\s,]+/g) ?? [];

function whole(text: string): string {
  if (!/^[+-]?\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return text;
}

function optionFor(name: string, schema: Schema): Option {
  const { type, items, description = "" } = schema;
  const flag = `--${dashed(name)}`;
  if (type === "boolean") return new Option(flag, description);
  if (items && isNumber(items)) return new Option(`${flag} <n,n,...>`, description).argParser(numbersIn);
  if (items) {
    const add = (text: string, earlier: unknown[] = []): unknown[] => [
      ...earlier,
      items.items ? numbersIn(text) : text,
    ];
    const help = `${description} Repeat the flag for each.`;
    return new Option(`${flag} <${items.items ? "n,n" : "text"}>`, help).argParser(add);
  }
  if (schema.enum) return new Option(`${flag} <choice>`, `${description} One of: ${schema.enum.join(", ")}.`);
  const option = new Option(`${flag} <${isNumber(schema) ? "n" : "text"}>`, description);
  return type === "integer" ? option.argParser(whole) : option;
}

function flagsOf(tool: Tool): [string, Schema][] {
  const all = Object.entries(plainSchema(tool.input).properties ?? {});
  return all.filter(([name]) => !NO_FLAGS.includes(name) && !tool.unlisted?.includes(name));
}

export function withToolFlags(command: Command, tool: Tool): Command {
  const flags = new Map(flagsOf(tool));
  for (const name of WORDS[tool.name] ?? [])
    command.argument(`[${dashed(name)}${flags.get(name)?.items ? "..." : ""}]`, `The same as --${dashed(name)}.`);
  for (const [name, schema] of flags) command.addOption(optionFor(name, schema));
  if (WRITERS.includes(tool.name)) command.option("--text-file <file>", "Take the text from this UTF-8 file.");
  return command;
}

/** Editors add a BOM and a last line break unasked, and a field of one line would refuse that. */
function textOf(file: string): string {
  try {
    const text = readText(file, TEXT_FILE_BYTES);
    if (text === undefined) throw new Error(`There is no file ${file}. Write the text into it first.`);
    return text.replace(/^\ufeff|\r?\n$/g, "").replaceAll("\r\n", "\n");
  } catch (error) {
    throw new UsageError("invalid", messageOf(error));
  }
}

/** Reads a command that `withToolFlags` made and that has parsed its words. Numbers are still text. */
export function argumentsOf(command: Command, tool: Tool): Arguments {
  const args: Arguments = {};
  const give = (name: string, value: unknown): void => {
    if (value === undefined || (Array.isArray(value) && value.length === 0)) return;
    if (name in args) throw new UsageError("invalid", `${dashed(name)} is given twice. Leave one out.`);
    args[name] = value;
  };
  const options = command.opts();
  for (const [name] of flagsOf(tool)) give(name, options[new Option(`--${dashed(name)}`).attributeName()]);
  for (const [at, name] of (WORDS[tool.name] ?? []).entries()) give(name, command.processedArgs[at]);
  if (options.textFile !== undefined) give("text", textOf(options.textFile));
  return args;
}
