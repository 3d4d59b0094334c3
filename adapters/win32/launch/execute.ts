/** Has the shell start what `launch` was given. */
import { lstatSync } from "node:fs";
import { win32 } from "node:path";
import koffi from "koffi";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { entryNamed, noSuchProgram, refuseLaunch } from "../../launch-target.js";
import type { Likeness, Program } from "../../program.js";
import { C, kernel32, ole32, shell32, shlwapi } from "../api/programs.js";
import { lastError } from "../ffi/bind.js";
import { textFrom } from "../files.js";
import { type Command, type KindOf, menuCommand, toCommand } from "./command.js";
import { startMenu } from "./start-menu.js";

export interface Executed {
  pid: number;
  like: Likeness;
  /** It is 0 where a program that was running already has taken the request. */
  handle: number;
}

const MISSING: number[] = [C.ERROR_FILE_NOT_FOUND, C.ERROR_PATH_NOT_FOUND];
const FAILURES: Record<number, string> = {
  [C.ERROR_ACCESS_DENIED]: "access is denied",
  [C.ERROR_CANCELLED]: "the person declined",
};

/** Not `stat`, which can't follow the aliases of Store programs. */
const kindOf: KindOf = (path) => {
  try {
    return lstatSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return undefined;
  }
};

/** The name of the executable that opens this extension or scheme. A Store program has none. */
function openerOf(type: string): string | undefined {
  const flags = type.startsWith(".") ? 0 : C.ASSOCF_IS_PROTOCOL;
  const path = textFrom((buffer, chars) =>
    shlwapi.AssocQueryStringW(flags, C.ASSOCSTR_EXECUTABLE, type, null, buffer, [chars]),
  );
  return win32.parse(path).name || undefined;
}

/** Gives Windows' error where it fails. */
function run({ file, parameters, like, type, asClicked, handsOver }: Command, cwd: string): Executed | number {
  const request = {
    cbSize: koffi.sizeof("SHELLEXECUTEINFOW"),
    fMask:
      C.SEE_MASK_NOCLOSEPROCESS | C.SEE_MASK_NOASYNC | C.SEE_MASK_FLAG_NO_UI | (asClicked ? 0 : C.SEE_MASK_NO_CONSOLE),
    lpFile: file,
    lpParameters: parameters || null,
    lpDirectory: cwd,
    nShow: C.SW_SHOWNORMAL,
    hProcess: 0,
  };
  if (!shell32.ShellExecuteExW(request)) return lastError();
  return {
    pid: kernel32.GetProcessId(request.hProcess) || process.pid,
    like: { ...like, app: like.app ?? (type && openerOf(type)) },
    handle: handsOver ? 0 : request.hProcess,
  };
}

function runOrRefuse(program: Program): Executed {
  const { command, cwd, fromMenu } = program;
  const direct = toCommand(program, kindOf);
  let outcome = run(direct, cwd);
  const isMissing = typeof outcome === "number" && MISSING.includes(outcome);
  if (isMissing && !direct.asClicked) {
    const entries = fromMenu ? startMenu() : [];
    const entry = entryNamed(entries, command);
    if (!entry) throw noSuchProgram(command, entries);
    outcome = run(menuCommand(program, entry, kindOf), cwd);
  }
  if (typeof outcome !== "number") return outcome;
  if (outcome === C.ERROR_NO_ASSOCIATION || (isMissing && direct.asClicked)) {
    const message = `No program is set to open ${quote(command)}. Pass one as command, and this in args.`;
    throw new DeskError("not_found", message);
  }
  const why = FAILURES[outcome] ?? `Windows error ${outcome}`;
  return refuseLaunch(`${quote(command)} can't be started (${why}). Ask the person to start it.`);
}

export function execute(program: Program): Executed {
  ole32.CoInitializeEx(null, C.COINIT_APARTMENTTHREADED | C.COINIT_DISABLE_OLE1DDE);
  try {
    return runOrRefuse(program);
  } finally {
    ole32.CoUninitialize();
  }
}
