/** One line on a terminal that is written over. In a pipe or a log there is none. */
const BAR_CHARS = 24;

export function barOf(done: number, total: number): string {
  return `[${"#".repeat(Math.floor((BAR_CHARS * done) / total)).padEnd(BAR_CHARS, "-")}] ${done}/${total}`;
}

export class ProgressLine {
  show(text: string): void {
    if (!process.stderr.isTTY) return;
    this.clear();
    process.stderr.write(text.replace(/\p{C}/gu, " ").slice(0, (process.stderr.columns || 80) - 1));
  }

  clear(): void {
    if (!process.stderr.isTTY) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
  }
}
