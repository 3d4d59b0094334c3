import { DeskError } from "../../streams/errors.js";
import type { Shutdown } from "../../streams/system.js";
import { advapi32, C, kernel32, powrprof, user32 } from "./api/programs.js";
import { scoped } from "./ffi/scope.js";

const ENDINGS = { logoff: C.EWX_LOGOFF, halt: C.EWX_SHUTDOWN, poweroff: C.EWX_POWEROFF, reboot: C.EWX_REBOOT };
const FORCES = { none: 0, hung: C.EWX_FORCEIFHUNG, all: C.EWX_FORCE };

/** Users hold this privilege, but switched off. Where they don't, the call that needs it says so. */
function enableShutdownPrivilege(): void {
  scoped((scope) => {
    const token: [number] = [0];
    advapi32.OpenProcessToken(kernel32.GetCurrentProcess(), C.TOKEN_ADJUST_PRIVILEGES, token);
    // TOKEN_PRIVILEGES: a count, the two halves of an id, and its attributes.
    const privileges = new Uint32Array([1, 0, 0, C.SE_PRIVILEGE_ENABLED]);
    advapi32.LookupPrivilegeValueW(null, "SeShutdownPrivilege", privileges.subarray(1));
    advapi32.AdjustTokenPrivileges(scope.own(token[0], kernel32.CloseHandle), 0, privileges, 0, null, null);
  });
}

export async function shutDown({ how, force }: Shutdown): Promise<void> {
  if (how !== "logoff") enableShutdownPrivilege();
  const { result, error } = await (how === "suspend" || how === "hibernate"
    ? powrprof.SetSuspendState.asyncWithError(Number(how === "hibernate"), Number(force === "all"), 0)
    : user32.ExitWindowsEx.asyncWithError(ENDINGS[how] | FORCES[force], C.SHTDN_REASON_FLAG_PLANNED));
  if (result) return;
  throw new DeskError("blocked", `Windows refused the ${how} (error ${error}). Ask the person to do it.`, {
    delivered: "no",
  });
}
