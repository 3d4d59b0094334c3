/** An archive holds screenshots, so a client can't have one written just anywhere. */

import { realpath } from "node:fs/promises";
import { isAbsolute } from "node:path";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import type { Call } from "../../engine/call/call.js";
import { isInside, namedRoots, realRoots, workingRoots } from "../kit/roots.js";

/** On Windows the mere look at a network path would send the user's credentials to its host. */
const isRemote = (path: string): boolean => process.platform === "win32" && /^[\\/]{2}/.test(path);

async function realPathIn(roots: string[], path: string): Promise<string | undefined> {
  if (isRemote(path) && !isInside(roots, path)) return undefined;
  const real = await realpath(path).catch(() => undefined);
  // Binding says what is wrong with a missing folder.
  if (!real) return isInside(roots, path) ? path : undefined;
  return isInside(await realRoots(roots), real) ? real : undefined;
}

/** The workspace with its links followed, if that lies in a folder that the client or the person has named. */
export async function allowedWorkspace({ session, clientRoots }: Call, workspace: string): Promise<string> {
  // Binding refuses this too.
  if (!isAbsolute(workspace)) return workspace;
  const roots = [...workingRoots(session), ...(namedRoots(session) ?? []), ...session.settings().workspace_roots];
  if (session.memory.registered) roots.push(session.memory.registered);
  let found = await realPathIn(roots, workspace);
  if (!found) {
    roots.push(...(await clientRoots()));
    found = await realPathIn(roots, workspace);
  }
  if (found) return found;
  const allowed = [...new Set(roots)].map((root) => quote(root, 200)).join(", ") || "it has none";
  throw new DeskError(
    "blocked",
    `${quote(workspace, 500)} is no folder within this client's working directory or roots (${allowed}). ` +
      `Pass one that is, or ask the person to add it to "workspace_roots" in deskwatch's config.`,
    { delivered: "no" },
  );
}
