import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { blankBom, brokenAt } from "../../base/config/text.js";
import { isRecord } from "../../base/values/coerce.js";
import { cutOut, type Document, lineEndOf, NAME, type ServerEntry, splice, type TextSpan } from "./document.js";

/** The parser's tree takes about 80 times the memory of its text. */
export const TOML_BYTES = 4 * 2 ** 20;

function parse(text: string, file: string): AST.TOMLProgram {
  try {
    return parseTOML(blankBom(text), { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const offset = Math.min(error.index, text.trimEnd().length);
    throw brokenAt(file, text, offset, `this is not TOML (${error.message.replace(/\.$/, "")})`);
  }
}

/** JSON's strings and numbers are TOML's too. */
function toToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toToml).join(", ")}]`;
  return isRecord(value) ? `{ ${assignments(value).join(", ")} }` : JSON.stringify(value);
}

function assignments(table: ServerEntry): string[] {
  return Object.entries(table).map(([key, value]) => `${key} = ${toToml(value)}`);
}

/** Our entry is the table `[container.deskwatch]`. One that a person wrote may be dotted keys or an inline table. */
export function tomlDocument(text: string, file: string, container: string): Document {
  const program = parse(text, file);
  const eol = lineEndOf(text);
  const ours: (TextSpan & { isTable: boolean })[] = [];
  const visit = (node: AST.TOMLTable | AST.TOMLKeyValue, above: unknown[]): void => {
    const path = [...above, ...getStaticTOMLValue(node.key)];
    const isTable = node.type === "TOMLTable";
    if (path[0] === container && path[1] === NAME) ours.push({ start: node.range[0], end: node.range[1], isTable });
    else if (path.length === 1 && path[0] === container && !(isTable && node.kind === "standard")) {
      throw brokenAt(file, text, node.range[0], `each server must have a table of its own, as in [${container}.NAME]`);
    } else if (isTable) for (const each of node.body) visit(each, path);
  };
  for (const node of program.body[0].body) visit(node, []);
  const without = (spans: TextSpan[]): string => spans.reduceRight(cutOut, text);
  const servers = getStaticTOMLValue(program)[container];

  return {
    entry: isRecord(servers) ? servers[NAME] : undefined,
    set(entry) {
      const table = [`[${container}.${NAME}]`, ...assignments(entry)].join(eol);
      const [first, ...others] = ours;
      if (first?.isTable) return splice(without(others), first, table);
      const rest = without(ours);
      const gap = /^\ufeff?$/.test(rest) ? "" : eol.repeat(rest.endsWith("\n") ? 1 : 2);
      return rest + gap + table + eol;
    },
    remove: () => without(ours),
  };
}
