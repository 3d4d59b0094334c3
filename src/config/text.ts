/** Parsing the files that people edit: ours, and the hosts'. */
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { DeskError } from "../../streams/errors.js";

const SYNTAX_CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: "this is not JSON (names and text need straight double quotes; write true and false in lower case)",
  InvalidEscapeCharacter: "a backslash must be doubled (in a path, / works too)",
  InvalidUnicode: "a backslash must be doubled (in a path, / works too)",
  CommaExpected: "a comma is missing before this",
};

/** For parsers that reject a BOM. A space in its place keeps every offset. */
export function blankBom(text: string): string {
  return text.replace(/^\ufeff/, " ");
}

export function brokenAt(file: string, text: string, offset: number, cause: string): DeskError {
  const line = text.slice(0, offset).split(/\r\n?|\n/).length;
  return new DeskError("invalid", `${file}, line ${line}: ${cause}. Correct that line.`);
}

/** The object in a JSON text that may have comments and trailing commas. Undefined if it holds nothing. */
export function parseObject(text: string, file: string): Node | undefined {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(blankBom(text), errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    // The parser recurses, and has run out of stack.
    throw new DeskError("invalid", `${file} can't be read: its brackets are nested too deeply. Mend or remove it.`);
  }
  if (errors[0]) {
    const name = printParseErrorCode(errors[0].error);
    throw brokenAt(file, text, errors[0].offset, SYNTAX_CAUSES[name] ?? name.replace(/\B[A-Z]/g, " $&").toLowerCase());
  }
  if (root && root.type !== "object")
    throw brokenAt(file, text, root.offset, "the settings must stand between { and }");
  return root;
}
