import koffi from "koffi";
import { advapi32, C, kernel32 } from "./api/system.js";
import { lastError } from "./ffi/bind.js";
import { scoped } from "./ffi/scope.js";
import { openProcess } from "./processes.js";

/** This is room enough for an integrity label and its SID. */
const TOKEN_INFO_BYTES = 128;

/** An integrity label's SID has one subauthority, which is the level. */
function levelIn(label: Buffer): number {
  const sid = koffi.decode(label, C["offsetof(TOKEN_MANDATORY_LABEL, Label.Sid)"], "void *");
  return koffi.decode(advapi32.GetSidSubAuthority(sid, 0), "uint32");
}

function tokenNumber(pid: number, kind: number, read: (info: Buffer) => number): number | "denied" | undefined {
  return scoped((scope) => {
    const target = openProcess(scope, pid);
    const token: [number] = [0];
    if (!target || !advapi32.OpenProcessToken(target, C.TOKEN_QUERY, token)) {
      return lastError() === C.ERROR_ACCESS_DENIED ? "denied" : undefined;
    }
    scope.own(token[0], kernel32.CloseHandle);
    const info = Buffer.alloc(TOKEN_INFO_BYTES);
    // Some kinds are refused unless their room is of just their size.
    const room = kind === C.TokenElevationType ? C["sizeof(TOKEN_ELEVATION_TYPE)"] : info.length;
    return advapi32.GetTokenInformation(token[0], kind, info, room, [0]) ? read(info) : undefined;
  });
}

/** Whether UAC has raised this process above the user's other programs. Where UAC is off, nothing is. */
export function isElevated(): boolean {
  return tokenNumber(process.pid, C.TokenElevationType, (info) => info.readUInt32LE()) === C.TokenElevationTypeFull;
}

/** Whether that process has a higher integrity level. Windows then drops our input to it, and says nothing. */
export function outranksUs(pid: number): boolean {
  const [ours = 0, theirs = 0] = [process.pid, pid].map((each) => {
    const level = tokenNumber(each, C.TokenIntegrityLevel, levelIn);
    return level === "denied" ? C.SECURITY_MANDATORY_HIGH_RID : level;
  });
  return theirs > ours;
}
