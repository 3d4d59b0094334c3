/** Edits by offsets, since the parser's own edits reformat neighbours and take their comments along. */
import { createScanner, getNodeValue, type Node } from "jsonc-parser";
import { brokenAt, parseObject } from "../../base/config/text.js";
import { cutOut, type Document, lineEndOf, NAME, splice, type TextSpan } from "./document.js";

const spanOf = ({ offset, length }: Node): TextSpan => ({ start: offset, end: offset + length });

/** The indentation of the line that an offset lies in. */
function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? "";
}

/** Whether an object's first property stands on the line of its brace. */
function isInline(text: string, object: Node): boolean {
  const first = object.children?.[0];
  return first !== undefined && !/[\r\n]/.test(text.slice(object.offset, first.offset));
}

/** The comma that follows a node, past any comments. */
function commaAfter(text: string, node: Node): TextSpan | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(spanOf(node).end);
  scanner.scan();
  const start = scanner.getTokenOffset();
  return text[start] === "," ? { start, end: start + 1 } : undefined;
}

function nest(keys: string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** Our entry lies under the key `top`, and then under those of `below`, which may ask what `top` holds. */
export function jsoncDocument(
  text: string,
  file: string,
  top: string,
  below: (held: unknown) => string[] = () => [],
): Document {
  const root = parseObject(text, file, top);
  const path = [top, ...below(root && getNodeValue(root)[top]), NAME];
  const eol = lineEndOf(text);
  const first = root?.children?.[0];
  const unit = (first && indentAt(text, first.offset)) || "  ";
  const pretty = (value: unknown, indent: string): string =>
    JSON.stringify(value, null, unit).replaceAll("\n", eol + indent);

  // The deepest node on the path that exists, and the keys that are missing below it.
  let node = root;
  let missing = path;
  while (node && missing.length > 0) {
    if (node.type !== "object") {
      throw brokenAt(file, text, node.offset, `"${path.at(-missing.length - 1)}" must be an object, between { and }`);
    }
    const [property, twin] = (node.children ?? []).filter((each) => each.children?.[0]?.value === missing[0]);
    if (twin) throw brokenAt(file, text, twin.offset, `"${missing[0]}" is set twice`);
    if (!property) break;
    node = property.children?.[1];
    missing = missing.slice(1);
  }
  const found = missing.length === 0 ? node : undefined;

  /** As the first property, which needs no change to another's comma. */
  function insert(object: Node, key: string, value: unknown): string {
    const brace = object.offset + 1;
    if (isInline(text, object)) return splice(text, { start: brace, end: brace }, `"${key}":${JSON.stringify(value)},`);
    const sibling = object.children?.[0];
    const outer = indentAt(text, object.offset);
    const indent = sibling ? indentAt(text, sibling.offset) : outer + unit;
    // A comment on the brace's line stays there.
    const rest = /^[ \t]*(\/\*(?:(?!\*\/).)*\*\/[ \t]*)*(\/\/.*)?(?=[\r\n])/.exec(text.slice(brace));
    const at = brace + (rest?.[0].length ?? 0);
    const tail = (sibling ? "," : "") + (rest ? "" : eol + outer);
    return splice(text, { start: at, end: at }, `${eol}${indent}"${key}": ${pretty(value, indent)}${tail}`);
  }

  return {
    // The parser's objects have no prototype, which would make them differ from ours.
    entry: found && JSON.parse(JSON.stringify(getNodeValue(found))),
    set(entry) {
      if (found) {
        const inline = isInline(text, found.parent?.parent as Node);
        return splice(
          text,
          spanOf(found),
          inline ? JSON.stringify(entry) : pretty(entry, indentAt(text, found.offset)),
        );
      }
      if (node) return insert(node, missing[0] as string, nest(missing.slice(1), entry));
      return `${text}${/[^\r\n\ufeff]$/.test(text) ? eol : ""}${pretty(nest(path, entry), "")}${eol}`;
    },
    remove() {
      const property = found?.parent;
      if (!property) return text;
      const own = commaAfter(text, property);
      if (own) return cutOut(splice(text, own), spanOf(property));
      const previous = property.parent?.children?.at(-2);
      const comma = previous && commaAfter(text, previous);
      const rest = cutOut(text, spanOf(property));
      return comma ? splice(rest, comma) : rest;
    },
  };
}
