/** One session's folder, for reading. Readers take no lock. */
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { readText } from "../../../adapters/read-text.js";
import { abortError, DeskError, messageOf } from "../../../streams/errors.js";
import { fold, quote } from "../../../streams/text.js";
import {
  type ArchivedTurn,
  framePath,
  ifThere,
  isSession,
  type Memory,
  type NoteName,
  type Root,
  STORAGE_VERSION,
  sessionDir,
  turnsOnDisk,
  unlinked,
} from "./layout.js";
import { Ledger, type LedgerFormat } from "./ledger.js";

const MAX_PROBLEMS = 50;
const MATCHES_PER_TURN = 5;
const RECORDS_AT_ONCE = 1000;
const TEXT_BYTES = 2 ** 20;

export const sha256 = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

/** Without a BOM, and with plain line breaks. Empty if there is no such file. */
async function plainText(file: string): Promise<string> {
  return (readText(await unlinked(file), TEXT_BYTES) ?? "").replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** The items of what should be a list. A record may have been written by anything. */
export function itemsOf<T>(list: T[] | undefined): T[] {
  return Array.isArray(list) ? list.filter((item) => item !== null) : [];
}

/** What a turn's record tells of the screen. What went away was seen before. */
function seenIn({ active_window, steps, diff }: ArchivedTurn): string[] {
  const lines = itemsOf(diff).flatMap((part) => itemsOf(part.lines));
  const all = [active_window?.title, ...itemsOf(steps).map(({ name }) => name), ...lines];
  return all.filter((text): text is string => typeof text === "string" && !text.startsWith("- "));
}

const TURNS: LedgerFormat<ArchivedTurn> = {
  accepts: ({ turn }) => Number.isSafeInteger(turn),
  key: ({ turn }) => turn,
  text: (turn) => seenIn(turn).join(" "),
};

const MEMORIES: LedgerFormat<Memory> = {
  accepts: ({ summary, tags }) => typeof summary === "string" && Array.isArray(tags),
  key: () => 0,
  text: ({ summary, tags }) => `${summary} ${tags.join(" ")}`,
};

export interface ArchiveCheck {
  session_id: string;
  ok: boolean;
  /** How many frames had their hash checked. */
  frames: number;
  /** Left by a write that was cut short before its record. Harmless. */
  unrecorded_frames: number;
  problem_count: number;
  problems: string[];
}

export class Archive {
  readonly id: string;
  readonly turns: Ledger<ArchivedTurn>;
  readonly memories: Ledger<Memory>;

  constructor(readonly dir: string) {
    this.id = basename(dir);
    this.turns = new Ledger(join(dir, "history.jsonl"), TURNS);
    this.memories = new Ledger(join(dir, "memories.jsonl"), MEMORIES);
  }

  static async open(root: Root, id: string): Promise<Archive> {
    const dir = await sessionDir(root, id);
    if (!(await isSession(dir)))
      throw new DeskError("not_found", `There is no session ${quote(id)} in ${root.dir}. Call sessions for the ids.`);
    const file = join(dir, "session.json");
    const version = /"storage_version"\s*:\s*"?(\d+)/.exec(await plainText(file))?.[1];
    if (Number(version) > STORAGE_VERSION)
      throw new DeskError("unsupported", `${file} has storage_version ${version}, which needs a newer deskwatch.`);
    return new Archive(dir);
  }

  /** The lines that the latest calls passed over. */
  get damage(): string[] {
    return [this.turns.damage, this.memories.damage].filter((each) => each !== undefined);
  }

  async history(limit: number, before = Number.POSITIVE_INFINITY): Promise<ArchivedTurn[]> {
    return (await this.turns.find({ limit, key: (turn) => turn < before })).map((turn) => this.placed(turn));
  }

  async recall(query: string, limit: number): Promise<{ memories: Memory[]; screens: object[] }> {
    const words = fold(query).split(" ").filter(Boolean);
    const memories = await this.memories.find({ limit, words });
    const turns = words.length > 0 ? await this.turns.find({ limit, words }) : [];
    const hits = (line: string): number => words.filter((word) => fold(line).includes(word)).length;
    return {
      memories: memories.map((memory) => ({
        ...memory,
        evidence: itemsOf(memory.evidence).map((frame) => ({ ...frame, relative_path: framePath(frame.turn) })),
      })),
      screens: turns.map((record) => ({
        turn: record.turn,
        time: record.time,
        action: record.action,
        relative_path: framePath(record.turn),
        matches: [...new Set(seenIn(record))]
          .filter(hits)
          .sort((a, b) => hits(b) - hits(a))
          .slice(0, MATCHES_PER_TURN),
      })),
    };
  }

  /** The frame's file, which has the hash that its record gives. */
  async frame(turn: number): Promise<Buffer> {
    const [record] = await this.turns.find({ limit: 1, key: (each) => each === turn });
    return this.frameWithHash(turn, record?.sha256);
  }

  async frameWithHash(turn: number, recorded: unknown): Promise<Buffer> {
    const file = join(this.dir, framePath(turn));
    const bytes = await ifThere(readFile(await unlinked(file)));
    if (!bytes)
      throw new DeskError("not_found", `Turn ${turn} has no frame in ${this.id}. Call history for the turns.`);
    if (typeof recorded !== "string" || recorded.toLowerCase() === sha256(bytes)) return bytes;
    throw new DeskError(
      "invalid",
      `Hash mismatch: the frame of turn ${turn} has changed since it was archived. Restore ${file}, or use another turn.`,
    );
  }

  notePath(name: NoteName): string {
    return join(this.dir, `${name}.md`);
  }

  async note(name: NoteName): Promise<string> {
    return plainText(this.notePath(name));
  }

  /** Reads every record, and hashes every frame that one names. */
  async check(signal: AbortSignal, progress: (frames: number) => void): Promise<ArchiveCheck> {
    const problems: string[] = [];
    const sound = new Map<number, unknown>();
    const look = async (turn: number, hash: unknown, whose: string): Promise<void> => {
      if (signal.aborted) throw abortError(signal);
      if (sound.has(turn) && sound.get(turn) === hash) return;
      await this.frameWithHash(turn, hash).then(
        () => sound.set(turn, hash),
        (error) => problems.push(whose + messageOf(error)),
      );
      progress(sound.size);
    };
    await this.turns.find({ limit: 0 });
    const recorded = new Set(this.turns.keys);
    for (let left = [...recorded]; left.length > 0; left = left.slice(RECORDS_AT_ONCE)) {
      const part = new Set(left.slice(0, RECORDS_AT_ONCE));
      for (const record of await this.turns.find({ limit: Number.POSITIVE_INFINITY, key: (turn) => part.has(turn) }))
        await look(record.turn, record.sha256, "");
    }
    for (const { id, evidence } of await this.memories.find({ limit: Number.POSITIVE_INFINITY }))
      for (const frame of itemsOf(evidence)) await look(frame.turn, frame.sha256, `Memory ${id}: `);
    problems.unshift(...this.damage);
    return {
      session_id: this.id,
      ok: problems.length === 0,
      frames: sound.size,
      unrecorded_frames: (await turnsOnDisk(this.dir)).filter((turn) => !recorded.has(turn)).length,
      problem_count: problems.length,
      problems: problems.slice(0, MAX_PROBLEMS),
    };
  }

  /** A record's own paths are wrong after a move, and are never followed. */
  private placed(turn: ArchivedTurn): ArchivedTurn {
    return { ...turn, path: join(this.dir, framePath(turn.turn)), relative_path: framePath(turn.turn) };
  }
}
