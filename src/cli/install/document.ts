/** The name under which deskwatch is registered with every host. */
export const NAME = "deskwatch";

export type ServerEntry = Record<string, unknown>;

/** A host's config text, and the edits to our entry in it. Each gives a new text that differs in nothing else. */
export interface Document {
  /** Undefined if we are not registered. */
  entry: unknown;
  /** A new entry is one insertion, and one that exists keeps its place. */
  set(entry: ServerEntry): string;
  remove(): string;
}

export interface TextSpan {
  start: number;
  end: number;
}

export function splice(text: string, { start, end }: TextSpan, content = ""): string {
  return text.slice(0, start) + content + text.slice(end);
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** Cuts a span out, with its line if nothing else stands there. */
export function cutOut(text: string, span: TextSpan): string {
  let start = span.start;
  while (/[ \t]/.test(text.charAt(start - 1))) start--;
  const after = /^[ \t]*(\r\n?|\n|$)/.exec(text.slice(span.end));
  const alone = after && /^[\r\n\ufeff]?$/.test(text.charAt(start - 1));
  return splice(text, alone ? { start, end: span.end + after[0].length } : span);
}
