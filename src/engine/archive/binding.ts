/** Which session a connection writes to. */
import { DeskError } from "../../../streams/errors.js";
import { Recent } from "../../../streams/recent.js";
import type { ArchiveChoice } from "../../base/archive-choice.js";
import { Archive } from "./archive.js";
import { diskError } from "./files.js";
import { findRoot, newSessionId, STORAGE_VERSION } from "./layout.js";
import type { MemorySlot } from "./slot.js";
import { Writer } from "./writer.js";

/** Other sessions whose index a connection keeps. */
const OPEN_SESSIONS = 2;
const others = new WeakMap<Writer, Recent<string, Archive>>();

async function bindNow(slot: MemorySlot, { session, resume = false, ...place }: ArchiveChoice): Promise<Writer> {
  if (resume && session === undefined)
    throw new DeskError("invalid", "To resume, name the session. The sessions tool lists their ids.");
  const root = await findRoot(place).catch((error) =>
    Promise.reject(diskError(error, place.workspace ?? place.dataDir ?? "")),
  );
  const old = slot.writer;
  if (old?.root.dir === root.dir && (session === undefined || session === old.archive.id)) return old;
  const id = session ?? newSessionId();
  const announce = (exists: boolean): void =>
    slot.announce({
      ...(root.workspace ? { workspace: root.workspace } : { dataDir: root.dir }),
      session: id,
      resume: exists,
    });
  const writer = await Writer.open(root, id, resume, { barred: slot.barred, begun: () => announce(true) });
  slot.writer = writer;
  await old?.close();
  if (!writer.hasBegun) announce(resume);
  return writer;
}

/** One binding at a time. One that fails leaves the old one in force. */
export function bind(slot: MemorySlot, place: ArchiveChoice): Promise<Writer> {
  return slot.changes.run(() => bindNow(slot, place));
}

export function writerOf({ writer }: MemorySlot): Writer {
  if (writer) return writer;
  throw new DeskError(
    "invalid",
    "No workspace is bound. Call configure_session with the absolute path of the task's folder.",
  );
}

/** The bound session, or another one beside it. */
export async function archiveOf(slot: MemorySlot, id: string | undefined): Promise<Archive> {
  const writer = writerOf(slot);
  if (id === undefined || id === writer.archive.id) return writer.archive;
  const kept = others.get(writer) ?? new Recent(OPEN_SESSIONS);
  const checked = await Archive.open(writer.root, id);
  const archive = kept.get(id) ?? checked;
  others.set(writer, kept.set(id, archive));
  return archive;
}

export function describeBinding({ root, archive, nextTurn }: Writer): Record<string, unknown> {
  return {
    session_id: archive.id,
    workspace: root.workspace,
    data_root: root.dir,
    session_dir: archive.dir,
    next_turn: nextTurn,
    storage_version: STORAGE_VERSION,
  };
}
