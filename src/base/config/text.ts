/** Parsing the files that people edit: ours, and the hosts'. */
import { type Node, printParseErrorCode } from "jsonc-parser";
import { DeskError } from "../../../streams/errors.js";
import { readTree } from "./tree.js";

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

/** The object in a JSON text, as `readTree` gives it. Undefined if it holds nothing. */
export function parseObject(text: string, file: string, only?: string): Node | undefined {
  let tree: ReturnType<typeof readTree>;
  try {
    tree = readTree(blankBom(text), only);
  } catch {
    // The parser recurses, and has run out of stack.
    throw new DeskError("invalid", `${file} can't be read: its brackets are nested too deeply. Mend or remove it.`);
  }
  const { root, error } = tree;
  if (error) {
    const name = printParseErrorCode(error.error);
    throw brokenAt(file, text, error.offset, SYNTAX_CAUSES[name] ?? name.replace(/\B[A-Z]/g, " $&").toLowerCase());
  }
  if (root && root.type !== "object")
    throw brokenAt(file, text, root.offset, "the settings must stand between { and }");
  return root;
}
