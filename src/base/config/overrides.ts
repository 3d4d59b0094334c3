/** A connection's variables and flags. They can tighten the file's guards, and never loosen them. */
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { resolvePath } from "../paths.js";
import { coerce } from "../values/coerce.js";
import { plainSchema, type Schema } from "../values/json-schema.js";
import { causeOf } from "./checked.js";
import { checkedSettings } from "./file.js";
import { type Apps, PATH_KEYS, type Settings, settingsSchema } from "./settings.js";

export type Overrides = Partial<Settings>;

interface Flags {
  tools?: string;
  only?: string;
}

const PREFIXES = ["DESKWATCH_", "SCREENMIND_"];
/** The variables of other servers that we replace. */
const ALIASES: Record<string, string> = { overlay: "MIMO_DESKTOP_OVERLAY" };

/** The strict value of each switch that is a guard. */
const GUARDS = {
  allow_input: false,
  allow_foreground: false,
  allow_shutdown: false,
  allow_run_as: false,
  abort_corner: true,
} as const;
const GUARD_KEYS = Object.keys(GUARDS) as (keyof typeof GUARDS)[];

/** All clients share the mirror and the process that these describe. */
const DAEMON_KEYS = [
  "watcher",
  "give_way_ms",
  "max_nodes",
  "read_unmarked_fields",
  "notifications",
  "notification_codes",
  "workspace_roots",
  "share_elevated",
  "idle_exit_s",
  "away_s",
  "mimo_sessions",
  "ocr_idle_s",
] as const;

/** What ScreenMind's variables, and Python's logging, call our values. */
const SYNONYMS: Record<string, [RegExp, string][]> = {
  watcher: [
    [/^(true|yes|on|1)$/i, "demand"],
    [/^(false|no|0)$/i, "off"],
  ],
  log_level: [
    [/^warning$/i, "warn"],
    [/^critical$/i, "error"],
  ],
};

function fromVariable(key: string, text: string, schema: Schema): unknown {
  if (schema.type === "array" && !text.startsWith("[")) return text.split(",").flatMap((item) => item.trim() || []);
  return SYNONYMS[key]?.find(([pattern]) => pattern.test(text))?.[1] ?? coerce(text, schema, key);
}

/** Throws `invalid` for a variable whose value its key does not take. A blank one counts as unset. */
export function readOverrides(variables: Record<string, string>, flags: Flags, cwd: string): Overrides {
  const overrides: Record<string, unknown> = {};
  for (const [key, schema] of Object.entries(plainSchema(settingsSchema).properties ?? {})) {
    const names = [...PREFIXES.map((prefix) => prefix + key.toUpperCase()), ALIASES[key] ?? []].flat();
    const name = names.find((known) => variables[known]?.trim());
    if (!name || key === "version") continue;
    const text = String(variables[name]).trim();
    overrides[key] = PATH_KEYS.some((each) => each === key) ? resolvePath(cwd, text) : fromVariable(key, text, schema);
    const issue = checkedSettings.safeParse({ [key]: overrides[key] }).error?.issues[0];
    if (issue) throw new DeskError("invalid", `${name} is ${quote(text, 60)}: ${causeOf(issue)}. Correct or unset it.`);
  }
  const { apps, ...others } = overrides as Overrides;
  const confinements = [apps ?? [], flags.only === undefined ? [] : onlyThese(flags.only)].flat();
  return {
    ...others,
    ...(flags.tools !== undefined && { tools: flags.tools }),
    ...(confinements.length > 0 && { confinements }),
  };
}

/** What `--only` means. Throws `invalid`. */
export function onlyThese(list: string): Apps {
  const names = list.split(",").flatMap((name) => name.trim() || []);
  if (names.length === 0 || names.includes("*"))
    throw new DeskError("invalid", "--only needs the names of applications, apart by commas, as `windows` lists them.");
  return { ...Object.fromEntries(names.map((name) => [name, "use"])), "*": "none" };
}

export function applyOverrides(file: Settings, overrides: Overrides): Settings {
  const settings = { ...file, ...overrides };
  Object.assign(settings, Object.fromEntries(DAEMON_KEYS.map((key) => [key, file[key]])));
  for (const key of GUARD_KEYS) if (file[key] === GUARDS[key]) settings[key] = file[key];
  for (const key of ["ignore", "blocked_chords"] as const)
    settings[key] = [...new Set([...file[key], ...settings[key]])];
  return settings;
}

/** One sentence for each override that is not obeyed. */
export function refusedOverrides(file: Settings, overrides: Overrides): string[] {
  const settings = applyOverrides(file, overrides);
  const refused = (keys: readonly (keyof Settings)[], why: string): string[] =>
    keys
      .filter((key) => key in overrides && String(overrides[key]) !== String(settings[key]))
      .map((key) => `${key} stays ${settings[key]}: ${why}. Change it in the config file.`);
  return [
    ...refused(GUARD_KEYS, "a variable can't loosen a guard"),
    ...refused(DAEMON_KEYS, "all clients share it, so a variable can't set it"),
  ];
}
