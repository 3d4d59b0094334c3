import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Log } from "../../streams/ports.js";
import { writeRecord } from "./files.js";

/** A restart skips what is left of a block. They start small, to keep refs short, and grow, to keep writes rare. */
const FIRST_BLOCK = 100;
const LARGEST_BLOCK = 10_000;

const fileSchema = z.object({ version: z.literal(1), reserved: z.int().nonnegative() });

/** Numbers for refs and screenshot ids. None is given twice, not even after a crash: they are reserved on disk first. */
export class Serials {
  private readonly file: string;
  private last: number;
  private reserved: number;
  private block = FIRST_BLOCK;

  constructor(
    stateDir: string,
    private readonly log: Log,
  ) {
    this.file = join(stateDir, "refs.json");
    this.reserved = this.load();
    this.last = this.reserved;
  }

  next(): number {
    if (this.last === this.reserved) this.reserve();
    return ++this.last;
  }

  /** Whether this or an earlier daemon may have given it out. */
  issued(serial: number): boolean {
    return serial >= 1 && serial <= this.last;
  }

  private load(): number {
    if (!existsSync(this.file)) return 0;
    try {
      return fileSchema.parse(JSON.parse(readFileSync(this.file, "utf8"))).reserved;
    } catch (cause) {
      this.log.warn("refs.json is unreadable, so refs go on from the clock", { cause: String(cause) });
      return Date.now();
    }
  }

  private reserve(): void {
    this.reserved += this.block;
    this.block = Math.min(this.block * 2, LARGEST_BLOCK);
    try {
      writeRecord(this.file, { reserved: this.reserved });
    } catch (cause) {
      this.log.warn("refs could not be reserved, so a restart may reuse some", { cause: String(cause) });
    }
  }
}
