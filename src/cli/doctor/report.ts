/** What `doctor` found, in a form that can be pasted into a bug report. */
import { homedir, machine, release, type } from "node:os";
import { join, sep } from "node:path";
import { styleText } from "node:util";
import { messageOf } from "../../../streams/errors.js";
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
