/** Reads the commands that a page shows. */

/** The words of a command after `deskwatch`, as a shell gives them. It knows quotes and comments, and no escapes. */
export function wordsOf(line: string): string[] {
  const words = line.match(/"[^"]*"|'[^']*'|#.*|\S+/g) ?? [];
  return words.flatMap((word) => (word.startsWith("#") ? [] : word.replace(/^(["'])(.*)\1$/, "$2"))).slice(1);
}

export const commandsIn = (page: string): string[] => page.match(/^deskwatch .*/gm) ?? [];
