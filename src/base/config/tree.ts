import { type Node, type NodeType, type ParseError, visit } from "jsonc-parser";

type Growing = { -readonly [Key in keyof Node]: Node[Key] };

/**
 * The tree of a JSON text with comments and trailing commas, or its first error. With `only`, the other top-level
 * properties get no object or list as their value: a whole tree takes many times the memory of its text.
 */
export function readTree(text: string, only?: string): { root?: Node; error?: ParseError } {
  const top: Growing = { type: "array", offset: 0, length: 0, children: [] };
  let current = top;
  let error: ParseError | undefined;
  /** How deep we are inside a value that is left out. */
  let hidden = 0;
  const open = (type: NodeType, offset: number, value?: unknown): void => {
    const node = { type, offset, length: 0, value, parent: current, children: [] };
    current.children?.push(node);
    current = node;
  };
  const close = (end: number): void => {
    current.length = end - current.offset;
    current = current.parent ?? top;
  };
  const begin = (type: NodeType, offset: number): void => {
    const isOther = only !== undefined && current.parent?.parent === top && current.children?.[0]?.value !== only;
    if (hidden > 0 || (isOther && current.type === "property")) hidden++;
    else open(type, offset);
  };
  const end = (offset: number, length: number): void => {
    if (hidden > 0) hidden--;
    else close(offset + length);
    if (hidden === 0 && current.type === "property") close(offset + length);
  };
  visit(
    text,
    {
      onObjectBegin: (offset) => begin("object", offset),
      onArrayBegin: (offset) => begin("array", offset),
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty(name, offset, length) {
        if (hidden > 0) return;
        open("property", offset);
        open("string", offset, name);
        close(offset + length);
      },
      onLiteralValue(value, offset, length) {
        if (hidden > 0) return;
        open(value === null ? "null" : (typeof value as NodeType), offset, value);
        end(offset, length);
      },
      onError(code, offset, length) {
        error ??= { error: code, offset, length };
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return { root: top.children?.[0], error };
}
