import { dirname } from "node:path";
import { readText } from "../../../adapters/read-text.js";
import { parseChords } from "../../../streams/chords.js";
import { messageOf } from "../../../streams/errors.js";
import { resolvePath } from "../paths.js";
import { parseChecked } from "./checked.js";
import { PASSWORD_MANAGERS, PATH_KEYS, type Settings, settingsSchema } from "./settings.js";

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

/** The settings in a config file's text. Throws `invalid`, with the line and the cause. */
export function parseConfig(text: string, file: string): Settings {
  const settings = parseChecked(text, file, checkedSettings, "setting");
  for (const key of PATH_KEYS) settings[key] = settings[key] ? resolvePath(dirname(file), settings[key]) : undefined;
  settings.workspace_roots = settings.workspace_roots.map((root) => resolvePath(dirname(file), root));
  // Only a level of its own opens a password manager, so that ignoring one more application can't.
  const levelled = Object.keys(settings.apps).map((name) => name.toLowerCase());
  const managers = PASSWORD_MANAGERS.filter((name) => !levelled.includes(name.toLowerCase()));
  settings.ignore = [...new Set([...managers, ...settings.ignore])];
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
