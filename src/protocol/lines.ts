import type { Readable } from "node:stream";

const PIECE_BYTES = 1024;
const NEWLINE = 10;

/**
 * Splits a stream into lines of at most `maxBytes`, and starts it flowing. Blank lines are left out. A line past the
 * bound is skipped: `onTooLong` gets its beginning as soon as that is known, and later its end.
 */
export function readLines(
  source: Readable,
  maxBytes: number,
  onLine: (text: string) => void,
  onTooLong?: (piece: string, which: "head" | "tail") => void,
): void {
  let parts: Buffer[] = [];
  let bytes = 0;
  const add = (part: Buffer): void => {
    const fitted = bytes <= maxBytes;
    parts.push(part);
    bytes += part.length;
    if (bytes <= maxBytes) return;
    const held = Buffer.concat(parts);
    parts = [Buffer.from(held.subarray(-PIECE_BYTES))];
    if (fitted) onTooLong?.(held.toString("utf8", 0, PIECE_BYTES), "head");
  };
  const endLine = (): void => {
    // Trimming also takes off a BOM and a carriage return.
    const text = Buffer.concat(parts).toString().trim();
    const fits = bytes <= maxBytes;
    parts = [];
    bytes = 0;
    if (!fits) onTooLong?.(text, "tail");
    else if (text) onLine(text);
  };
  source.on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      endLine();
      start = end + 1;
    }
    add(chunk.subarray(start));
  });
  source.on("end", endLine).resume();
}
