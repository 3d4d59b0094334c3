import { existsSync, readdirSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { z } from "zod";

/** With any ending, these are no files to Windows' programs. */
const DEVICE = /^(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** The name of a rule, a flow or a secret. It may become a file's, so it has nothing that a system would refuse or change. */
export const storedName = z
  .string()
  .max(64)
  .refine(
    (name) => /^[\p{L}\p{N}]([\p{L}\p{M}\p{N} _.-]*[\p{L}\p{M}\p{N}])?$/u.test(name),
    "expected letters and digits, with spaces, _, - or . between them",
  )
  .refine((name) => !DEVICE.test(name), "expected another name, since Windows keeps this one for a device");

export const nameOf = (file: string): string => basename(file, extname(file));

/** The rules or flows in a folder, by their names. Editors keep their drafts and locks under names that start with a dot, `~` or `#`. */
export function filesIn(folder: string): Map<string, string> {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  const files = names.filter((name) => /^[^.~#].*\.json$/is.test(name));
  return new Map(files.map((file) => [nameOf(file), join(folder, file)]));
}

/** The file that storing under this name would replace. Windows takes `Build.json` for `build.json`. */
export function occupant(folder: string, name: string): string | undefined {
  const file = join(folder, `${name}.json`);
  return filesIn(folder).get(name) ?? (existsSync(file) ? file : undefined);
}
