/** Paths as a person writes them. The relay loads this, so it imports only Node. */
import { homedir } from "node:os";
import { resolve } from "node:path";

/** No shell expands the `~` in a host's config, nor any on Windows. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=[\\/]|$)/, homedir);
}

export function resolvePath(base: string, path: string): string {
  return resolve(base, expandHome(path));
}
