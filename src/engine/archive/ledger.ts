/** A file of JSON lines that only grows. It is indexed once, and after that only its new lines are read. */

import { isUtf8 } from "node:buffer";
import { appendFile, type FileHandle, open } from "node:fs/promises";
import { basename } from "node:path";
import { notUtf8 } from "../../../adapters/read-text.js";
import { DeskError } from "../../../streams/errors.js";
import { OneAtATime } from "../../../streams/one-at-a-time.js";
import { fold, safeJson } from "../../../streams/text.js";
import { PRIVATE } from "./files.js";
import { ifThere, unlinked } from "./layout.js";

/** The file is read in pieces of this size, so no line may be longer. */
const CHUNK_BYTES = 2 ** 20;
/** Searchable text that is held in memory. The records past it are searched on disk. */
const INDEX_CHARS = 16 * 2 ** 20;
const BLOCK_BYTES = 2 ** 16;
const MAX_LINES = 2_000_000;
const NEWLINE = 0x0a;

export interface LedgerFormat<T> {
  /** Whether a line's JSON is a record. */
  accepts(value: Partial<T>): boolean;
  /** Gives the number that `find` filters by. */
  key(record: T): number;
  /** Gives the text that `find` searches. */
  text(record: T): string;
}

interface Entry {
  offset: number;
  bytes: number;
  key: number;
  text: string | undefined;
}

class Index {
  readonly entries: Entry[] = [];
  /** The numbers of the lines that are no records. */
  readonly damaged: number[] = [];
  lines = 0;
  chars = 0;
  /** The offset in the file just after its last line break. */
  end = 0;
  /** A record after that: an editor may leave the last line break out. */
  last: Entry | undefined;
  /** The bytes before `end`, by which a file that grew is told from one that was edited. */
  mark: Buffer = Buffer.alloc(0);
  size = 0;
  changed = 0;
}

async function bytesAt(file: FileHandle, offset: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, offset);
  return buffer.subarray(0, bytesRead);
}

/** Reads lines from the last to the first. A read for each would make a search on disk several times slower. */
function backwards(file: FileHandle): (entry: Entry) => Promise<Buffer> {
  let start = Number.POSITIVE_INFINITY;
  let block: Buffer;
  return async ({ offset, bytes }) => {
    if (offset < start) {
      start = Math.max(0, offset - BLOCK_BYTES);
      block = await bytesAt(file, start, offset + bytes - start);
    }
    return block.subarray(offset - start, offset - start + bytes);
  };
}

export interface Query {
  limit: number;
  key?(key: number): boolean;
  /** Folded. A record must hold them all. */
  words?: string[];
}

export class Ledger<T> {
  private index = new Index();
  private readonly uses = new OneAtATime();

  constructor(
    private readonly file: string,
    private readonly format: LedgerFormat<T>,
  ) {}

  /** The last `limit` records that fit, oldest first. */
  async find({ limit, key, words = [] }: Query): Promise<T[]> {
    const found: T[] = [];
    const holds = (text: string): boolean => words.every((word) => text.includes(word));
    await this.using("r", async (file) => {
      const { entries, last } = this.index;
      const lineOf = backwards(file);
      for (let at = entries.length; at >= 0 && found.length < limit; at--) {
        const entry = entries[at] ?? last;
        if (!entry || key?.(entry.key) === false || (entry.text !== undefined && !holds(entry.text))) continue;
        const record = this.parse(await lineOf(entry));
        if (record && (entry.text !== undefined || holds(fold(this.format.text(record))))) found.push(record);
      }
    });
    return found.reverse();
  }

  /** The keys of all records, as the latest read or write found them. */
  get keys(): number[] {
    const { entries, last } = this.index;
    return [...entries, ...(last ? [last] : [])].map(({ key }) => key);
  }

  /** As of the latest call: the lines that were passed over. A torn last line is a write that never counted. */
  get damage(): string | undefined {
    const { damaged } = this.index;
    if (damaged.length === 0) return undefined;
    const which = `${damaged.slice(0, 10).join(", ")}${damaged.length > 10 ? ` and ${damaged.length - 10} more` : ""}`;
    return `${basename(this.file)}: no record could be read from line ${which}. Mend or remove it.`;
  }

  /** For the writer: makes the file end in a line break. A torn line moves aside, since VISTA would choke on it. */
  async mend(): Promise<void> {
    await this.using("r+", (file) => this.mendEnd(file));
  }

  /** For the writer. Resolves when the record is on disk; else the file is as it was. */
  async append(record: T): Promise<void> {
    // safeJson also escapes the separators at which Python would split the line.
    const line = Buffer.from(`${safeJson(record)}\n`);
    if (line.length > CHUNK_BYTES)
      throw new DeskError(
        "invalid",
        `A record of over 1 MiB can't be kept in ${basename(this.file)}. Go on without it.`,
      );
    await appendFile(await unlinked(this.file), "", { mode: PRIVATE });
    await this.using("r+", async (file) => {
      const end = await this.mendEnd(file);
      try {
        for (let done = 0; done < line.length; )
          done += (await file.write(line, done, line.length - done, end + done)).bytesWritten;
        await file.datasync();
      } catch (error) {
        await file.truncate(end);
        throw error;
      }
    });
  }

  /** Gives the file's size. */
  private async mendEnd(file: FileHandle): Promise<number> {
    const { end, size, last } = this.index;
    if (size === end) return size;
    if (last) return size + (await file.write("\n", size)).bytesWritten;
    const torn = Buffer.concat([await bytesAt(file, end, size - end), Buffer.of(NEWLINE)]);
    await appendFile(await unlinked(`${this.file}.torn`), torn, { mode: PRIVATE });
    await file.truncate(end);
    return end;
  }

  /** One use at a time, with the index up to date. A file that is not there is empty. */
  private using(mode: "r" | "r+", work: (file: FileHandle) => Promise<unknown>): Promise<void> {
    return this.uses.run(async () => {
      const file = await ifThere(open(await unlinked(this.file), mode));
      if (!file) this.index = new Index();
      else
        await this.catchUp(file)
          .then(() => work(file))
          .finally(() => file.close());
    });
  }

  private async catchUp(file: FileHandle): Promise<void> {
    const { size, mtimeMs } = await file.stat();
    const { mark, end, ...known } = this.index;
    if (size === known.size && mtimeMs === known.changed) return;
    const grew = size > known.size && mark.equals(await bytesAt(file, end - mark.length, mark.length));
    if (!grew) this.index = new Index();
    const { index } = this;
    for (;;) {
      const chunk = await bytesAt(file, index.end, Math.min(CHUNK_BYTES, size - index.end));
      if (index.end === 0 && chunk.subarray(0, 4).includes(0) && chunk.subarray(0, 4).some(Boolean))
        throw notUtf8(this.file);
      const whole = chunk.lastIndexOf(NEWLINE) + 1;
      if ((whole === 0 && chunk.length === CHUNK_BYTES) || index.lines > MAX_LINES)
        throw new DeskError(
          "invalid",
          `${this.file} has a line of over 1 MiB, or over ${MAX_LINES} lines. Mend or move it.`,
        );
      if (whole === 0) {
        // Else all of it would pass for one torn line.
        if (chunk.includes("}\r{"))
          throw new DeskError("invalid", `${this.file} ends its lines with CR alone. Save it with LF or CRLF.`);
        Object.assign(index, { last: this.entryOf(chunk, index.end), size, changed: mtimeMs });
        return;
      }
      this.take(chunk.subarray(0, whole));
    }
  }

  private take(lines: Buffer): void {
    const { index } = this;
    for (let start = 0, stop = 0; start < lines.length; start = stop + 1) {
      stop = lines.indexOf(NEWLINE, start);
      const line = lines.subarray(start, stop);
      const entry = this.entryOf(line, index.end + start);
      index.lines++;
      if (entry) index.entries.push(entry);
      else if (line.toString().trim() !== "") index.damaged.push(index.lines);
    }
    index.end += lines.length;
    index.mark = Buffer.from(lines.subarray(-256));
  }

  private entryOf(line: Buffer, offset: number): Entry | undefined {
    const record = this.parse(line);
    if (!record) return undefined;
    const text = this.index.chars < INDEX_CHARS ? fold(this.format.text(record)) : undefined;
    this.index.chars += text?.length ?? 0;
    return { offset, bytes: line.length, key: this.format.key(record), text };
  }

  private parse(line: Buffer): T | undefined {
    try {
      // trim also takes a BOM away.
      const value = isUtf8(line) && JSON.parse(line.toString().trim());
      return value && this.format.accepts(value) ? value : undefined;
    } catch {
      return undefined;
    }
  }
}
