/** The process that starts one program. It answers the Program that it is sent, and ends with that one's exit code. */
import { once } from "node:events";
import { lstatSync } from "node:fs";
import koffi from "koffi";
import { type ErrorCode, toDeskError } from "../../../streams/errors.js";
import type { Program } from "../../program.js";
import { withoutHost } from "../../session/environment.js";
import { C, kernel32, ole32, shell32 } from "../api/programs.js";
import { lastError } from "../ffi/bind.js";
import { toCommand } from "./command.js";
import { userEnvironment } from "./environment.js";
import { startLine } from "./line.js";

export type ShellOutcome = { pid: number } | { failure: string } | { refusal: string; code: ErrorCode };

/** Longer than `launch` waits for a window. */
const WATCH_MS = 35_000;

const FAILURES: Record<number, string> = {
  [C.ERROR_FILE_NOT_FOUND]: "ENOENT",
  [C.ERROR_PATH_NOT_FOUND]: "ENOENT",
  [C.ERROR_ACCESS_DENIED]: "access is denied",
  [C.ERROR_CANCELLED]: "the person declined",
};

/** Not `stat`, which can't follow the aliases of Store programs. */
function isFile(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The handle is 0 where a program that was running already has taken the request. */
function start(asked: Program): { outcome: ShellOutcome; handle?: number } {
  const program = { ...asked, env: userEnvironment() };
  // The shell gives a program this process's environment, so what the daemon put there makes way.
  for (const name of Object.keys(withoutHost(process.env))) delete process.env[name];
  Object.assign(process.env, program.env);
  if (program.line) {
    // Windows searches this process's PATH, and the program gets the one that it is passed.
    process.env.PATH = [process.env.PATH, program.path].join(";");
    const { pid, handle } = startLine(program, program.line);
    return { outcome: { pid }, handle };
  }
  const { file, parameters } = toCommand(program, isFile);
  const request = {
    cbSize: koffi.sizeof("SHELLEXECUTEINFOW"),
    fMask: C.SEE_MASK_NOCLOSEPROCESS | C.SEE_MASK_NOASYNC | C.SEE_MASK_FLAG_NO_UI | C.SEE_MASK_NO_CONSOLE,
    lpFile: file,
    lpParameters: parameters || null,
    lpDirectory: program.cwd,
    nShow: C.SW_SHOWNORMAL,
    hProcess: 0,
  };
  ole32.CoInitializeEx(null, C.COINIT_APARTMENTTHREADED | C.COINIT_DISABLE_OLE1DDE);
  try {
    if (shell32.ShellExecuteExW(request)) {
      return { outcome: { pid: kernel32.GetProcessId(request.hProcess) || process.pid }, handle: request.hProcess };
    }
    const error = lastError();
    return { outcome: { failure: FAILURES[error] ?? `Windows error ${error}` } };
  } finally {
    ole32.CoUninitialize();
  }
}

function attempt(program: Program): ReturnType<typeof start> {
  try {
    return start(program);
  } catch (error) {
    const { code, message } = toDeskError(error);
    return { outcome: { refusal: message, code } };
  }
}

const [program] = await once(process, "message");
const { outcome, handle } = attempt(program);
await new Promise((resolve) => process.send?.(outcome, resolve));
const exitCode: [number] = [0];
if (handle && kernel32.WaitForSingleObject(handle, WATCH_MS) === C.WAIT_OBJECT_0) {
  kernel32.GetExitCodeProcess(handle, exitCode);
}
process.exit(exitCode[0] | 0);
