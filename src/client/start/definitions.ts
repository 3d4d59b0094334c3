/** The task, the unit and the autostart entry, each with a command quoted by its own rules. */
import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { join, win32 } from "node:path";
import type { Env } from "../../../adapters/session/linux.js";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { PACKAGE_DIR } from "../../base/package.js";

const TEMPLATES = join(PACKAGE_DIR, "config", "service");

function fill(template: string, values: Record<string, string>): string {
  return readFileSync(join(TEMPLATES, template), "utf8").replace(/{{(\w+)}}/g, (_, name) => String(values[name]));
}

function refuse(words: string[], pattern: RegExp, why: string): void {
  const word = words.find((each) => pattern.test(each));
  if (word !== undefined)
    throw new DeskError("unsupported", `${why}, as in ${quote(word)}. Move or rename that folder.`);
}

export function unitFile(command: string[]): string {
  refuse(command, /\p{Cc}/u, "A unit can't hold a control character");
  refuse(command.slice(0, 1), /["'\\]/, "systemd starts no program whose path has a quote or a backslash");
  // Variables are expanded in the arguments, but not in the program's path.
  const words = command.map((word, at) => word.replace(/["\\]/g, "\\$&").replace(at > 0 ? /[%$]/g : /%/g, "$&$&"));
  return fill("deskwatch.service", { command: `"${words.join('" "')}"` });
}

export function autostartFile(command: string[]): string {
  refuse(command, /\p{Cc}/u, "An autostart entry can't hold a control character");
  // GLib looks for the program before it has turned %% back into %.
  const startable = command[0]?.includes("%") ? ["/bin/sh", "-c", 'exec "$0" "$@"', ...command] : command;
  const words = startable.map((word) => word.replace(/["`$\\]/g, "\\$&").replace(/[\\%]/g, "$&$&"));
  return fill("deskwatch.desktop", { command: `"${words.join('" "')}"` });
}

export function systemProgram(env: Env, name: string): string {
  const root = Object.entries(env).find(([key]) => key.toUpperCase() === "SYSTEMROOT")?.[1];
  return win32.join(root ?? "C:\\Windows", "System32", name);
}

/** A console program that a task starts gets a window, so the script host starts it hidden. */
export function taskFile(command: string[], env: Env, username: string): string {
  const words = [join(TEMPLATES, "hidden.js"), ...command];
  refuse(words, /%.*%/, "Task Scheduler takes what stands between two % signs for a variable");
  // Over SSH, a local account's USERDOMAIN is the workgroup, which names no account.
  const domain = env.USERDOMAIN && env.USERDOMAIN !== "WORKGROUP" ? env.USERDOMAIN : (env.COMPUTERNAME ?? hostname());
  const text = (value: string): string =>
    value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  // A last backslash, as in D:\, would escape the closing quote.
  const [script, ...quoted] = words.map((word) => `"${word.replace(/\\$/, "\\.")}"`);
  return fill("task.xml", {
    user: text(`${domain}\\${username}`),
    command: text(systemProgram(env, "wscript.exe")),
    // The engine is named, since editors take the ending .js for themselves. Wine allows that only here.
    arguments: text(`//B ${script} //E:JScript ${quoted.join(" ")}`),
  });
}
