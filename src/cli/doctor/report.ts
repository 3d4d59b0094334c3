/** What `doctor` found, in a form that can be pasted into a bug report. */
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir, machine, release, type } from "node:os";
import { join, sep } from "node:path";
import { styleText } from "node:util";
import { messageOf } from "../../../streams/errors.js";
import { safeJson } from "../../../streams/text.js";
import { VERSION } from "../../base/package.js";

const COLOURS = { ok: "green", warn: "yellow", fail: "red", skip: "dim" } as const;
const NAME_COLUMNS = 14;
/** Up to the column of the details. */
const MARGIN = " ".repeat(NAME_COLUMNS + 6);

export interface Finding {
  /** `warn` works, but not for everything. `skip` was not tried. */
  status: keyof typeof COLOURS;
  detail: string;
  /** What to do, where the detail doesn't say. */
  cure?: string;
}

export interface Check extends Finding {
  name: string;
}

export const SYSTEM = { version: VERSION, system: `${type()} ${release()} ${machine()}`, node: process.version };

export const ok = (detail: string): Finding => ({ status: "ok", detail });

/** Our errors name their own cure. The home folder, which holds the user's name, is left out. */
export async function check(name: string, examine: () => Finding | Promise<Finding>): Promise<Check> {
  const finding = await (async () => examine())().catch(
    (error): Finding => ({ status: "fail", detail: messageOf(error) }),
  );
  const anonymous = (text: string): string => text.replace(/\s+/g, " ").replaceAll(join(homedir(), sep), `~${sep}`);
  const cure = finding.cure?.split("\n").map(anonymous).join("\n");
  return { name, ...finding, detail: anonymous(finding.detail), cure };
}

export function checkLines({ name, status, detail, cure }: Check): string {
  const mark = styleText(COLOURS[status], status.padEnd(4), { stream: process.stdout });
  const line = `${mark} ${name.padEnd(NAME_COLUMNS)} ${detail}`;
  return cure ? `${line}\nTo mend it: ${cure}`.replaceAll("\n", `\n${MARGIN}`) : line;
}

export function tally(checks: Check[]): string {
  const counts = Object.keys(COLOURS).map((status) => [checks.filter((each) => each.status === status).length, status]);
  return counts.flatMap(([count, status]) => (count ? `${count} ${status}` : [])).join(", ");
}

/** All text of an application is quoted. A path may have spaces, so nothing tells where it ends but the line's end. */
export function withoutPrivateText(text: string): string {
  return text.replace(/"(?:[^"\\]|\\.)*("|$)/g, '"…"').replace(/(?<!\w)([A-Za-z]:[\\/]|\\\\|~?\/\S|~\\).*/g, "…");
}

/** Writes the file that can be attached to a bug report, in place of the last one, and gives its path. */
export function writeReport(checks: Check[], folder: string): string {
  const cleaned = checks.map(({ name, status, detail }) => ({ name, status, detail: withoutPrivateText(detail) }));
  const file = join(folder, "self-test.json");
  const language = Intl.DateTimeFormat().resolvedOptions().locale;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(file, `${safeJson({ ...SYSTEM, language, checks: cleaned }, 2)}\n`);
  return file;
}
