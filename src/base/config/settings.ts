import { z } from "zod";

export const PASSWORD_MANAGERS = [
  "1Password",
  "Bitwarden",
  "Dashlane",
  "Enpass",
  "KeePass",
  "KeePassX",
  "KeePassXC",
  "Keeper",
  "kwalletmanager5",
  "LastPass",
  "NordPass",
  "Proton Pass",
  "RoboForm",
  "seahorse",
  "org.gnome.World.Secrets",
];

/** Tesseract's codes, joined by plus signs. */
export const LANGUAGES = /^\w+(\+\w+)*$/;

/** What an agent may do with an application, from the least to the most. */
export const LEVELS = ["none", "see", "ask", "use"] as const;
export type Level = (typeof LEVELS)[number];
export type Apps = Record<string, Level>;

export const mimoSessionId = z.string().regex(/^[A-Za-z0-9_.-]{1,256}$/);
const seconds = z.int().min(1).max(86_400);
const names = z.array(z.string().min(1));

export const settingsSchema = z.strictObject({
  version: z.literal(1).default(1).describe("The version of this file's format."),
  tools: z.string().default("core,mimo,automate").describe("Toolsets, apart by commas."),
  watcher: z
    .enum(["always", "demand", "off"])
    .default("demand")
    .describe("When the active window's tree is mirrored: always, while clients use it, or only for a call."),
  allow_input: z.boolean().default(true).describe("False refuses all actions."),
  allow_foreground: z.boolean().default(true).describe("False refuses real mouse and keyboard input."),
  give_way_ms: z
    .int()
    .min(0)
    .max(5000)
    .default(700)
    .describe("Real input waits until the person has neither typed nor moved the mouse for this long. 0: it doesn't."),
  allow_shutdown: z.boolean().default(false).describe("Lets the autoit toolset log off, suspend and shut down."),
  allow_run_as: z.boolean().default(false).describe("Lets the autoit toolset start programs as another user."),
  ignore: names
    .default([])
    .describe(
      "Applications that are neither read nor driven, nor in screenshots, besides the common password managers.",
    ),
  apps: z
    .record(z.string().min(1), z.enum(LEVELS))
    .default({})
    .describe('The level of each application: none, see, ask or use. "*" stands for the rest, and is use unless set.'),
  blocked_chords: names
    .default(["win+l", "ctrl+alt+l", "ctrl+alt+delete", "ctrl+alt+backspace"])
    .describe("Key chords that are never sent."),
  abort_corner: z.boolean().default(true).describe("The pointer in the top left corner stops all actions."),
  read_unmarked_fields: z
    .boolean()
    .default(false)
    .describe("Give the text of a GTK 4 field that draws one sign over and over, as a password field may."),
  notifications: z.boolean().default(true).describe("Desktop notifications become events while a client is watching."),
  notification_codes: z.boolean().default(false).describe("Give the one-time codes in notifications, unmasked."),
  workspace_roots: names
    .default([])
    .describe("Further folders in which a client may have its archive, besides its working directory and roots."),
  share_elevated: z
    .boolean()
    .default(false)
    .describe("Windows: a daemon that runs as administrator serves every client, not only the one that started it."),
  max_nodes: z.int().min(10).max(500_000).default(50_000).describe("Nodes mirrored per window."),
  map_limit: z.int().min(1).max(20_000).default(200).describe("The default `limit` of `map`."),
  shot_width: z.int().min(16).max(8192).default(1152).describe("The default `max_width` of `shot`."),
  ocr_lang: z.string().regex(LANGUAGES).default("eng").describe("The default `lang` of OCR, such as deu+eng."),
  ocr_data: z
    .string()
    .optional()
    .describe("Folder of Tesseract's .traineddata files. Default: tessdata in the state folder."),
  ocr_idle_s: seconds.default(60).describe("Seconds without a call until the OCR helper exits."),
  overlay: z.boolean().default(true).describe("Show a badge at the top right while an action runs."),
  away_s: seconds.default(120).describe("Seconds without their input until the person counts as away."),
  mimo_descriptor: z.string().optional().describe("Path of MiMo's desktop-api.json. Searched for if absent."),
  mimo_shortcut: z.string().optional().describe("Path of MiMo's .lnk or .desktop file. Searched for if absent."),
  mimo_executable: z
    .string()
    .optional()
    .describe("Path of MiMo's program. If set, only its processes count as MiMo. Searched for if absent."),
  mimo_follow_s: z
    .int()
    .min(0)
    .max(86_400)
    .default(600)
    .describe("Seconds for which a MiMo session is followed after a call that watched it. 0: not at all."),
  mimo_sessions: z
    .array(mimoSessionId)
    .max(16)
    .default([])
    .describe("MiMo sessions that are followed for as long as the daemon runs."),
  idle_exit_s: seconds.default(600).describe("Seconds without clients until a daemon started on demand exits."),
  log_level: z.enum(["error", "warn", "info", "debug"]).default("info").describe("The least level that is logged."),
});

/** These may be relative, or start with `~`. */
export const PATH_KEYS = ["mimo_descriptor", "mimo_shortcut", "mimo_executable", "ocr_data"] as const;

export type Settings = z.output<typeof settingsSchema> & {
  /** What a connection's own `--only` and variable allow. They hold besides `apps`. */
  confinements?: Apps[];
};
