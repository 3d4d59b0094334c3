import { dirname } from "node:path";
import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import type { z } from "zod";
import { readText } from "../../../adapters/read-text.js";
import { parseChords } from "../../../streams/chords.js";
import { type DeskError, messageOf } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { resolvePath } from "../paths.js";
import { nearest } from "../values/nearest.js";
import { PATH_KEYS, type Settings, settingsSchema } from "./settings.js";
import { brokenAt, parseObject } from "./text.js";

const FILE_BYTES = 256 * 2 ** 10;

/** The schema, with the checks that JSON Schema can't express. */
export const checkedSettings = settingsSchema.superRefine(({ blocked_chords }, context) => {
  blocked_chords.forEach((chord, at) => {
    try {
      parseChords(chord);
    } catch (error) {
      context.addIssue({ code: "custom", path: ["blocked_chords", at], message: messageOf(error) });
    }
  });
});

export function causeOf(issue: z.core.$ZodIssue): string {
  return issue.message.replace(/^Invalid input: /, "").replace(/\.$/, "");
}

function explain(issue: z.core.$ZodIssue, root: Node): { node: Node; cause: string } {
  const at = (path: PropertyKey[]): Node => findNodeAtLocation(root, path as string[]) ?? root;
  if (issue.code === "unrecognized_keys") {
    const key = issue.keys[0] as string;
    const guess = nearest(key, Object.keys(settingsSchema.shape));
    return { node: at([key]), cause: `there is no setting ${quote(key, 60)} (the nearest is "${guess}")` };
  }
  const key = String(issue.path[0]);
  const ofVersion =
    at([key]).type === "number"
      ? "this deskwatch reads version 1 only (a later one needs an update)"
      : "expected the number 1, without quotes";
  const cause = key === "version" ? ofVersion : causeOf(issue);
  return { node: at(issue.path), cause: `${key}: ${cause}` };
}

/** The settings in a config file's text. Throws `invalid`, with the line and the cause. */
export function parseConfig(text: string, file: string): Settings {
  const broken = (offset: number, cause: string): DeskError => brokenAt(file, text, offset, cause);
  const root = parseObject(text, file);
  if (!root) return settingsSchema.parse({});

  const seen = new Set<string>();
  for (const property of root.children ?? []) {
    const key = String(property.children?.[0]?.value);
    if (seen.has(key)) throw broken(property.offset, `${quote(key, 60)} is set twice`);
    seen.add(key);
  }
  const { $schema: _, ...values } = getNodeValue(root);
  const parsed = checkedSettings.safeParse(values);
  if (!parsed.success) {
    const { node, cause } = explain(parsed.error.issues[0] as z.core.$ZodIssue, root);
    throw broken(node.offset, cause);
  }
  const settings = parsed.data;
  for (const key of PATH_KEYS) settings[key] = settings[key] ? resolvePath(dirname(file), settings[key]) : undefined;
  settings.workspace_roots = settings.workspace_roots.map((root) => resolvePath(dirname(file), root));
  return settings;
}

/** A missing file means the defaults. */
export function readConfig(file: string): Settings {
  return parseConfig(readText(file, FILE_BYTES) ?? "", file);
}

/** The daemon's settings. It refuses to begin with a broken file, since the defaults may allow what that forbids. */
export class Config {
  settings: Settings;
  /** Why the last reading was not taken. */
  problem: string | undefined;

  constructor(private readonly file: string) {
    this.settings = readConfig(file);
  }

  reload(): void {
    try {
      this.settings = readConfig(this.file);
      this.problem = undefined;
    } catch (error) {
      this.problem = `${messageOf(error)} Until then the last good settings stay in force.`;
    }
  }
}
