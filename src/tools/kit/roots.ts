/** The folders that a client's registration has named. */

import { realpath } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { DeskError } from "../../../streams/errors.js";
import { parseJson } from "../../base/values/json.js";
import type { Session } from "../../engine/call/session.js";

export const ROOTS_EXAMPLE = 'a JSON array of folders, such as ["C:\\\\Work"] or ["/srv/work"]';

/** Those of MCP_FILE_ROOTS, if that is set. */
export function namedRoots({ fileRoots, cwd }: Session): string[] | undefined {
  if (!fileRoots?.trim()) return undefined;
  const roots = parseJson(fileRoots.trim());
  if (Array.isArray(roots) && roots.every((root) => typeof root === "string" && root !== "")) {
    return roots.map((root) => resolve(cwd, root));
  }
  throw new DeskError("invalid", `MCP_FILE_ROOTS must be ${ROOTS_EXAMPLE}. In JSON a backslash is written twice.`);
}

/** Desktop hosts start their servers at the top of a drive, which says nothing of a task, so that doesn't count. */
export function workingRoots({ cwd }: Session): string[] {
  return resolve(cwd, "..") === resolve(cwd) ? [] : [cwd];
}

export function isInside(roots: string[], path: string): boolean {
  return roots.map((root) => relative(root, path)).some((way) => way.split(sep)[0] !== ".." && !isAbsolute(way));
}

/** With their links followed, and without those that are missing. */
export async function realRoots(roots: string[]): Promise<string[]> {
  return (await Promise.all(roots.map((root) => realpath(root).catch(() => [])))).flat();
}
