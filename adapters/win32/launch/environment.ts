import koffi from "koffi";
import { DeskError } from "../../../streams/errors.js";
import { advapi32, C, kernel32, userenv } from "../api/programs.js";
import { lastError } from "../ffi/bind.js";
import { scoped } from "../ffi/scope.js";

/** The system's and the user's variables as they are set now, which is what a program gets from the Start menu. */
export function userEnvironment(): Record<string, string> {
  return scoped((scope) => {
    const [token, block]: [[number], [bigint | null]] = [[0], [null]];
    const made =
      advapi32.OpenProcessToken(kernel32.GetCurrentProcess(), C.TOKEN_QUERY | C.TOKEN_DUPLICATE, token) &&
      userenv.CreateEnvironmentBlock(block, scope.own(token[0], kernel32.CloseHandle), 0);
    if (!made) {
      const message = `Windows gives no environment for this user (error ${lastError()}). Log on again.`;
      throw new DeskError("unsupported", message);
    }
    // Each entry ends in a NUL, and the block in one more.
    let text = "";
    while (!text.endsWith("\0\0")) text += String.fromCharCode(koffi.decode(block[0], text.length * 2, "uint16"));
    userenv.DestroyEnvironmentBlock(block[0]);
    return Object.fromEntries(
      [...text.matchAll(/(?<=^|\0)([^=\0]+)=([^\0]*)/g)].map(([, name, value]) => [name, value]),
    );
  });
}
