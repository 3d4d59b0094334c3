/** What `launch` takes besides programs, as far as that is the same on every system. */
import { DeskError } from "../streams/errors.js";
import { fold, quote } from "../streams/text.js";
import type { Program } from "./program.js";

const CANDIDATES = 8;

/** A program in the desktop's menu. */
export interface MenuEntry {
  /** The one that the menu shows comes first. */
  names: string[];
  /** What the system starts it by. */
  file: string;
}

export function refuseLaunch(message: string): never {
  throw new DeskError("invalid", message, { delivered: "no" });
}

/** One letter is a drive, and a space follows the colon in a name such as "Myst: Exile". */
export function schemeOf(command: string): string | undefined {
  return /^([a-z][a-z\d+.-]+):(?!\s)/i.exec(command)?.[1]?.toLowerCase();
}

/** Refuses to open a document or an address where that would not do as asked. */
export function requireOpenable({ command, args, opens }: Program): void {
  if (!opens) {
    refuseLaunch(`${quote(command)} is not a program. Pass the program that opens it as command, and this in args.`);
  }
  if (args.length > 0) refuseLaunch(`${quote(command)} is not a program, so it takes no args. Leave them out.`);
  if (/\p{Cc}/u.test(command))
    refuseLaunch("A document's name or an address can't hold a control character. Remove it.");
}

/** The first entry of just that name. A part of one is never enough, since it may be that of an uninstaller. */
export function entryNamed<Entry extends MenuEntry>(entries: Entry[], name: string): Entry | undefined {
  return entries.find(({ names }) => names.some((each) => fold(each) === fold(name)));
}

/** `entries` are those of the menu, if that was searched. */
export function noSuchProgram(command: string, entries: MenuEntry[] = []): DeskError {
  const near = entries.filter(({ names }) => names.some((each) => fold(each).includes(fold(command))));
  const candidates = [...new Set(near.map(({ names }) => quote(names[0] ?? "")))].slice(0, CANDIDATES);
  const otherwise = /\s/.test(command)
    ? "command is the program alone: put its arguments in args."
    : "Pass the full path of an executable.";
  const cure = candidates.length > 0 ? "Pass the whole name of one of the candidates." : otherwise;
  const data = candidates.length > 0 ? { candidates } : undefined;
  return new DeskError("not_found", `There is no program ${quote(command)}. ${cure}`, { delivered: "no", data });
}
