import { DeskError } from "../../../streams/errors.js";

/** On Windows a backslash belongs to paths, and only double quotes group. */
const TOKENS = { posix: /\s+|'[^']*'|"(?:[^"\\]|\\.)*"|\\.|./gs, windows: /\s+|\\"|"(?:\\"(?=.*")|[^"])*"|./gs };

/** A command line's words, by the quoting of a POSIX shell or of Windows. Nothing is expanded. */
export function splitCommandLine(line: string, style: keyof typeof TOKENS): string[] {
  const escaped = style === "posix" ? /\\(["\\])/g : /\\(")/g;
  const words: string[] = [];
  let open = false;
  for (const { 0: token, index } of line.matchAll(TOKENS[style])) {
    if (token === '"' || (token === "'" && style === "posix")) {
      const message = `At position ${index + 1} the command line opens a ${token} and doesn't close it. Close it.`;
      throw new DeskError("invalid", message);
    }
    const isGap = /^\s/.test(token);
    const inner = token.slice(1, -1);
    const unquoted = { "'": inner, '"': inner.replace(escaped, "$1"), "\\": token.slice(1) }[token[0] as string];
    if (!isGap) words.push((open ? words.pop() : "") + (token.length > 1 ? (unquoted ?? token) : token));
    open = !isGap;
  }
  return words;
}
