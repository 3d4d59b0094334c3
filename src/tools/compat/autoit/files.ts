/** `file:///` resources, inside the folders that the registration names. */
import { constants } from "node:fs";
import { open, opendir, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { DESCRIPTOR_NAME } from "../../../../adapters/mimo/descriptor.js";
import { DeskError } from "../../../../streams/errors.js";
import { quote } from "../../../../streams/text.js";
import { DOOR_FILE } from "../../../base/home.js";
import type { Session } from "../../../engine/call/session.js";
import { isInside, namedRoots, ROOTS_EXAMPLE, realRoots, workingRoots } from "../../kit/roots.js";
import type { Template } from "../../kit/tool.js";

export const MAX_FILE_BYTES = 2 ** 20;
export const MAX_NAMES = 1000;

const SECRET_FILES: string[] = [DESCRIPTOR_NAME, DOOR_FILE];

function rootsOf(session: Session): string[] {
  const named = namedRoots(session);
  if (named) return named;
  // A host is often started in the home folder, which holds the person's keys.
  if (!session.overHttp) return workingRoots(session).filter((root) => !isInside([root], homedir()));
  throw new DeskError("blocked", `Over HTTP, files are served only from MCP_FILE_ROOTS: ${ROOTS_EXAMPLE}.`);
}

function pathOf(uri: string): string {
  try {
    const url = new URL(uri);
    // On Windows the mere look at a network path would send the user's credentials to its host.
    if (url.host === "" && !url.pathname.startsWith("//") && !url.pathname.includes("%00")) return fileURLToPath(url);
  } catch {
    // Refused below.
  }
  throw new DeskError("invalid", `${quote(uri)} is no local file. Write file:/// and an absolute path.`);
}

/** Checked as it is written, so that nothing outside is even looked at, and again with its links followed. */
async function confined(session: Session, path: string): Promise<string> {
  const roots = rootsOf(session);
  const real = await realRoots(roots);
  const found = isInside([...roots, ...real], path) && (await realpath(path));
  if (found && SECRET_FILES.includes(basename(found).toLowerCase())) {
    throw new DeskError(
      "blocked",
      `${quote(path)} may hold MiMo's token or the daemon's secret, so it is never served.`,
    );
  }
  if (found && isInside(real, found)) return found;
  const allowed = roots.map((root) => quote(root)).join(", ") || "none";
  throw new DeskError("blocked", `${quote(path)} lies outside the folders of MCP_FILE_ROOTS (${allowed}).`);
}

async function listFolder(path: string): Promise<string> {
  const names: string[] = [];
  for await (const entry of await opendir(path)) {
    if (names.push(entry.name + (entry.isDirectory() ? "/" : "")) <= MAX_NAMES) continue;
    throw new DeskError("invalid", `${quote(path)} holds more than ${MAX_NAMES} names. Ask for one of them directly.`);
  }
  return names.sort().join("\n");
}

/** It may have been swapped for a link or a pipe since it was checked, or have grown. */
async function readSmallFile(path: string): Promise<Buffer> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  const bytes = await buffer(file.createReadStream({ end: MAX_FILE_BYTES }));
  if (bytes.length <= MAX_FILE_BYTES) return bytes;
  throw new DeskError("invalid", `${quote(path)} is larger than 1 MiB, which is the most that is served.`);
}

export const file: Template = {
  uriTemplate: "file://{+path}",
  name: "file",
  description:
    "A file of up to 1 MiB, or a folder's names, inside MCP_FILE_ROOTS (over stdio by default the working directory).",
  async read(uri, { session }) {
    const asked = pathOf(uri);
    try {
      const path = await confined(session, asked);
      const facts = await stat(path);
      if (facts.isDirectory()) return { mimeType: "text/plain", content: await listFolder(path) };
      if (!facts.isFile()) throw new DeskError("invalid", `${quote(asked)} is neither a regular file nor a folder.`);
      return { mimeType: "application/octet-stream", content: await readSmallFile(path) };
    } catch (error) {
      if (error instanceof DeskError) throw error;
      const { code } = error as NodeJS.ErrnoException;
      if (code === "ENOENT" || code === "ENOTDIR") throw new DeskError("not_found", `There is no ${quote(asked)}.`);
      throw new DeskError("blocked", `${quote(asked)} can't be read (${code}).`);
    }
  },
};
