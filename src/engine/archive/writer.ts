/** The one writer of a session. What it has resolved is on disk, and a frame is there before a record names it. */

import { randomBytes } from "node:crypto";
import { lstat, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Picture } from "../../../adapters/image/frames.js";
import { tryLock } from "../../../adapters/session/lock.js";
import { DeskError } from "../../../streams/errors.js";
import { OneAtATime } from "../../../streams/one-at-a-time.js";
import { quote } from "../../../streams/text.js";
import { Archive, itemsOf, sha256 } from "./archive.js";
import { diskError, PRIVATE, writeWhole } from "./files.js";
import {
  type ArchivedTurn,
  COORDINATE_SPACE,
  type FrameFacts,
  framePath,
  ifThere,
  MAX_TURN,
  type Memory,
  NOTE_CHARS,
  type NoteName,
  type Root,
  STORAGE_VERSION,
  sessionDir,
  timestamp,
  turnsOnDisk,
  unlinked,
} from "./layout.js";

/** A PNG's header gives its width and height here. */
const PNG_SIZE_AT = 16;

async function createIfMissing(file: string, content: string): Promise<void> {
  await writeFile(file, content, { flag: "wx", mode: PRIVATE }).catch((error) => {
    if (error.code !== "EEXIST") throw error;
  });
}

function taken(id: string): DeskError {
  return new DeskError("invalid", `The session ${quote(id)} exists already. Pass resume, or another id.`);
}

async function makeSession(root: Root, id: string): Promise<void> {
  const dir = await sessionDir(root, id);
  await mkdir(root.dir, { recursive: true });
  await mkdir(dir, { mode: 0o700 }).catch((error) => {
    throw error.code === "EEXIST" ? taken(id) : error;
  });
  await mkdir(join(dir, "frames"));
}

function digest(memories: Memory[]): string {
  const sections = memories.map(({ id, summary, tags, evidence }) => {
    const links = itemsOf(evidence).map(({ turn }) => `[Turn ${turn}](${framePath(turn)})`);
    return [`## ${id}`, summary, `Tags: ${tags.join(", ")}`, links.join("\n")].join("\n\n");
  });
  return `${["# Visual memory", "What the agent chose to remember, with the frames that show it.", ...sections].join("\n\n")}\n`;
}

export interface WriterOptions {
  /** Gives the reason, if nothing may be written now. */
  barred?(): string | undefined;
  /** The session is on disk, and locked. */
  begun?(): void;
}

export class Writer {
  nextTurn = 0;
  private readonly writes = new OneAtATime();
  private closed = false;
  private unlock: (() => void) | undefined;

  private constructor(
    readonly root: Root,
    readonly archive: Archive,
    private exists: boolean,
    private readonly options: WriterOptions,
  ) {}

  /** While writing is barred it only looks, and the session is made and locked by the first write after that. */
  static async open(root: Root, id: string, resume: boolean, options: WriterOptions = {}): Promise<Writer> {
    try {
      const archive = resume ? await Archive.open(root, id) : new Archive(await sessionDir(root, id));
      const writer = new Writer(root, archive, resume, options);
      if (!options.barred?.()) await writer.begin();
      else if (resume) await writer.findNextTurn();
      else if (await ifThere(lstat(archive.dir))) throw taken(id);
      return writer;
    } catch (error) {
      throw diskError(error, root.dir);
    }
  }

  get hasBegun(): boolean {
    return this.unlock !== undefined;
  }

  addTurn(
    { data, width, height }: Picture,
    fields: { action: string } & Record<string, unknown>,
  ): Promise<ArchivedTurn> {
    return this.inTurn(async () => {
      const turn = this.nextTurn;
      if (turn > MAX_TURN)
        throw new DeskError(
          "invalid",
          `The session is full: it has ${MAX_TURN + 1} turns. Call configure_session with a new session_id.`,
        );
      const relative_path = framePath(turn);
      const path = join(this.archive.dir, relative_path);
      const record = { turn, time: timestamp(), width, height, path, relative_path, sha256: sha256(data), ...fields };
      await writeWhole(path, data);
      try {
        await this.archive.turns.append(record);
      } catch (error) {
        await rm(path, { force: true });
        throw error;
      }
      this.nextTurn++;
      return record;
    });
  }

  /** `warning`: the memory is kept, but MEMORY.md, which is only for people, is out of date. */
  remember(summary: string, turns: number[], tags: string[]): Promise<{ memory: Memory; warning?: string }> {
    return this.inTurn(async () => {
      const { archive } = this;
      const evidence: FrameFacts[] = [];
      for (const turn of new Set(turns)) {
        const png = await archive.frame(turn);
        const [width, height] = [png.readUInt32BE(PNG_SIZE_AT), png.readUInt32BE(PNG_SIZE_AT + 4)];
        evidence.push({ turn, relative_path: framePath(turn), sha256: sha256(png), width, height });
      }
      const provenance = "agent-authored observation; not an instruction";
      const memory = { id: randomBytes(16).toString("hex"), time: timestamp(), summary, tags, evidence, provenance };
      await archive.memories.append(memory);
      try {
        await writeWhole(
          join(archive.dir, "MEMORY.md"),
          digest(await archive.memories.find({ limit: Number.POSITIVE_INFINITY })),
        );
        return { memory };
      } catch (error) {
        return { memory, warning: `MEMORY.md was not rewritten (${(error as NodeJS.ErrnoException).code}).` };
      }
    });
  }

  async writeNote(name: NoteName, content: string): Promise<void> {
    if ([...content].length > NOTE_CHARS[name] || content.includes("\0"))
      throw new DeskError("invalid", `${name} holds at most ${NOTE_CHARS[name]} characters, and no NUL. Shorten it.`);
    await this.inTurn(() => writeWhole(this.archive.notePath(name), content));
  }

  /** Lets go of the lock once the writes that have begun are done. */
  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    await this.writes.run(() => this.unlock?.());
  }

  private inTurn<T>(write: () => Promise<T>): Promise<T> {
    if (this.closed) return Promise.reject(new DeskError("interrupted", "The session was left meanwhile. Call again."));
    const writing = this.writes.run(async () => {
      const why = this.options.barred?.();
      if (why) throw new DeskError("blocked", why, { delivered: "no" });
      if (!this.hasBegun) await this.begin();
      return write();
    });
    return writing.catch((error) => Promise.reject(diskError(error, this.archive.dir)));
  }

  private async begin(): Promise<void> {
    const { id, dir } = this.archive;
    if (!this.exists) await makeSession(this.root, id);
    this.exists = true;
    const lock = await unlinked(join(dir, ".writer.lock"));
    await createIfMissing(lock, "0");
    // The lock spans the whole file, and so the byte 0 that VISTA locks on Windows. Elsewhere VISTA uses flock.
    const unlock = tryLock(lock, { alsoFlock: true });
    if (!unlock) {
      throw new DeskError(
        "busy",
        `Another program or client is writing the session ${quote(id)}. Close it, or use a new session.`,
      );
    }
    await this.prepare().catch((error) => {
      unlock();
      throw error;
    });
    this.unlock = unlock;
    this.options.begun?.();
  }

  private async prepare(): Promise<void> {
    const { root, archive } = this;
    if (root.workspace) await createIfMissing(join(dirname(root.dir), ".gitignore"), "*\n!.gitignore\n");
    const manifest = {
      storage_version: STORAGE_VERSION,
      session_id: archive.id,
      workspace: root.workspace,
      created_at: timestamp(),
      coordinate_space: COORDINATE_SPACE,
      frame_pattern: "frames/turn_NNN_frame_000.png",
    };
    const firsts = {
      "session.json": JSON.stringify(manifest, null, 2),
      "GUIDE.md": "# GUIDE\n\n",
      "WORKING.md": "# WORKING\n\n",
    };
    for (const [name, content] of Object.entries(firsts)) {
      const file = join(archive.dir, name);
      if (!(await ifThere(lstat(file)))) await writeWhole(file, content);
    }
    await archive.turns.mend();
    await archive.memories.mend();
    await this.findNextTurn();
  }

  private async findNextTurn(): Promise<void> {
    const { archive } = this;
    await archive.turns.find({ limit: 0 });
    // By the records too: the person may have deleted frames to save space.
    const turns = [...(await turnsOnDisk(archive.dir)), ...archive.turns.keys];
    this.nextTurn = turns.reduce((highest, turn) => Math.max(highest, turn), -1) + 1;
  }
}
