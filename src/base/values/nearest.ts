const COMPARED_CHARS = 64;

function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (const char of a) {
    const next = [(row[0] as number) + 1];
    for (let at = 0; at < b.length; at++) {
      const replace = (row[at] as number) + (char === b[at] ? 0 : 1);
      next.push(Math.min(replace, (row[at + 1] as number) + 1, (next[at] as number) + 1));
    }
    row = next;
  }
  return row[b.length] as number;
}

/** The known name that a mistyped one most likely stands for. One that holds the other, as `timeout_s` does, wins. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  const typed = name.slice(0, COMPARED_CHARS).toLowerCase();
  const cost = (other: string): number => {
    const related = Math.min(typed.length, other.length) > 2 && (other.includes(typed) || typed.includes(other));
    return distance(typed, other) / Math.max(typed.length, other.length) / (related ? 3 : 1);
  };
  return known.toSorted((a, b) => cost(a) - cost(b))[0];
}
