/** Where an archive lies and what its files hold: VISTA's format, so that either program opens the other's. */
import { randomBytes } from "node:crypto";
import { lstat, readdir, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";
import { DeskError } from "../../../streams/errors.js";
import type { Kind, Rect } from "../../../streams/model.js";
import { quote } from "../../../streams/text.js";

export const STORAGE_VERSION = 1;
export const COORDINATE_SPACE = "original primary-monitor physical pixels";
export const SESSION_ID = /^[A-Za-z0-9_-]{1,100}$/;
export const MAX_TURN = 999_999;
export const NOTE_CHARS = { GUIDE: 65_536, WORKING: 16_384 };
export type NoteName = keyof typeof NOTE_CHARS;

const DEVICE_NAME = /^(CON|PRN|AUX|NUL|COM\d|LPT\d)$/i;
const FRAME_NAME = /^turn_(\d+)_frame_\d+\.png$/;
const WORKSPACE_PATH = [".agents", "vista-desktop", "sessions"];

export interface FrameFacts {
  turn: number;
  relative_path: string;
  sha256: string;
  width: number;
  height: number;
}

/** A line of history.jsonl. Of one that was read, only `turn` is sure to be there and of its type. */
export interface ArchivedTurn extends FrameFacts {
  time: string;
  path: string;
  action: string;
  status?: string;
  active_window?: { title: string } | null;
  /** The rest are ours alone. The frame's place on the screen, where it is not the primary monitor. */
  region?: Rect;
  steps?: { verb: string; ref?: string; role?: string; name?: string; app?: string }[];
  diff?: { kind: Kind; lines: string[] }[];
  pixels?: { changed: boolean; rect?: Rect };
  [field: string]: unknown;
}

/** A line of memories.jsonl. */
export interface Memory {
  id: string;
  time: string;
  summary: string;
  tags: string[];
  evidence: FrameFacts[];
  provenance: string;
}

/** The folder of the sessions, and the workspace that it lies in, if it does. */
export interface Root {
  dir: string;
  workspace: string | null;
}

export function framePath(turn: number): string {
  return `frames/turn_${String(turn).padStart(3, "0")}_frame_000.png`;
}

export async function turnsOnDisk(session: string): Promise<number[]> {
  return (await readdir(join(session, "frames"))).flatMap((name) => FRAME_NAME.exec(name)?.[1] ?? []).map(Number);
}

/** Gives the time now, in the form in which VISTA's Python writes it. */
export function timestamp(): string {
  return new Date().toISOString().replace("Z", "000+00:00");
}

export function newSessionId(): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  return `${local.slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}-${randomBytes(4).toString("hex")}`;
}

/** Undefined if there is no such file. */
export async function ifThere<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** A cloned repository can hold links to anywhere, so none is followed inside the folder of the sessions. */
export async function unlinked(path: string): Promise<string> {
  if (!(await ifThere(lstat(path)))?.isSymbolicLink()) return path;
  throw new DeskError("blocked", `${path} is a link, which could lead out of the archive. Replace it with a copy.`);
}

/** Checks a place, and creates nothing. */
export async function findRoot({ workspace, dataDir }: { workspace?: string; dataDir?: string }): Promise<Root> {
  if (dataDir !== undefined) return { dir: (await ifThere(realpath(dataDir))) ?? dataDir, workspace: null };
  if (!workspace || !isAbsolute(workspace) || !(await ifThere(stat(workspace)))?.isDirectory()) {
    throw new DeskError(
      "invalid",
      `${quote(workspace ?? "", 500)} is no workspace. Give the absolute path of a folder that exists.`,
    );
  }
  const top = await realpath(workspace);
  let dir = top;
  for (const name of WORKSPACE_PATH) {
    const next = join(dir, name);
    dir = (await ifThere(realpath(next))) ?? (await unlinked(next));
    const way = relative(top, dir);
    if (way === "" || way.split(sep)[0] === ".." || isAbsolute(way))
      throw new DeskError("blocked", `${next} is a link that leads out of the workspace. Make it a folder.`);
  }
  return { dir, workspace: top };
}

export async function sessionDir(root: Root, id: string): Promise<string> {
  if (!SESSION_ID.test(id) || DEVICE_NAME.test(id)) {
    const rule = "Use 1 to 100 letters, digits, hyphens and underscores, and no name of a Windows device.";
    throw new DeskError("invalid", `${quote(id, 120)} is no session id. ${rule}`);
  }
  const dir = await unlinked(join(root.dir, id));
  await unlinked(join(dir, "frames"));
  return dir;
}

export async function isSession(dir: string): Promise<boolean> {
  return (await ifThere(lstat(join(dir, "frames"))))?.isDirectory() === true;
}

/** Gives the sessions' names, beginning with the one that changed last. */
export async function listSessions(root: Root): Promise<string[]> {
  const found: { id: string; changed: number }[] = [];
  for (const entry of (await ifThere(readdir(root.dir, { withFileTypes: true }))) ?? []) {
    const dir = join(root.dir, entry.name);
    if (!entry.isDirectory() || !SESSION_ID.test(entry.name) || !(await isSession(dir))) continue;
    const times = await Promise.all([stat(dir), stat(join(dir, "frames"))]);
    found.push({ id: entry.name, changed: Math.max(...times.map(({ mtimeMs }) => mtimeMs)) });
  }
  return found.sort((a, b) => b.changed - a.changed).map(({ id }) => id);
}
