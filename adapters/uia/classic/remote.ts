/** Common controls answer only into their own process's memory, so a page is borrowed there. */
import koffi from "koffi";
import type { Rect } from "../../../streams/model.js";
import { clientToScreen, user32 } from "../hwnd.js";
import { send } from "../messages.js";
import { C, native } from "./declarations.js";
import { type Control, edgesIn, emptyRect } from "./item.js";

const { kernel32 } = native;

const STRUCT_BYTES = 256;
export const TEXT_CHARS = 2048;
/** SB_GETTEXT takes no size, and gives up to 65,535 characters. */
const BYTES = STRUCT_BYTES + 2 * 65_536;
const ACCESS = C.PROCESS_VM_OPERATION | C.PROCESS_VM_READ | C.PROCESS_VM_WRITE | C.PROCESS_QUERY_LIMITED_INFORMATION;

type Target = Pick<Control, "turn" | "hwnd">;

export class Remote {
  /** A message that has not been answered may still be, so its memory must stay. */
  unanswered = false;
  readonly textAddress: bigint;

  constructor(
    private readonly control: Target,
    private readonly process: number,
    private readonly address: bigint,
  ) {
    this.textAddress = address + BigInt(STRUCT_BYTES);
  }

  /** Sends a message that points to `bytes`, and fills them with what the control left there. */
  async exchange(message: number, w: number, bytes: Buffer): Promise<number> {
    const page = Buffer.concat([bytes], STRUCT_BYTES + 2);
    if (!kernel32.WriteProcessMemory(this.process, this.address, page, page.length, null)) return 0;
    const result = await this.send(message, w, this.address);
    return kernel32.ReadProcessMemory(this.process, this.address, bytes, bytes.length, null) ? result : 0;
  }

  async send(message: number, w: number, address: bigint): Promise<number> {
    this.unanswered = true;
    const result = await send(this.control.turn, this.control.hwnd, message, w, address);
    this.unanswered = false;
    return result;
  }

  /** Sends a struct, with room for a text if it has a `pszText`. Null if the control refuses. */
  async ask(message: number, w: number, type: string, fields: object): Promise<Record<string, number> | null> {
    const bytes = Buffer.alloc(koffi.sizeof(type));
    koffi.encode(bytes, type, { ...fields, pszText: this.textAddress, cchTextMax: TEXT_CHARS });
    return (await this.exchange(message, w, bytes)) ? koffi.decode(bytes, type) : null;
  }

  /** The text that the last message left. */
  text(): string {
    const bytes = Buffer.alloc(TEXT_CHARS * 2);
    kernel32.ReadProcessMemory(this.process, this.textAddress, bytes, bytes.length, null);
    return bytes.toString("utf16le").split("\0", 1)[0] ?? "";
  }
}

/** Null for a process that is closed to us, or whose 32-bit structs differ from ours, unless none is used. */
export async function withRemote<T>(
  control: Target,
  use: (remote: Remote) => Promise<T>,
  anyWidth?: "any width",
): Promise<T | null> {
  const [pid, narrow] = [[0], [1]];
  user32.GetWindowThreadProcessId(control.hwnd, pid);
  const process = kernel32.OpenProcess(ACCESS, 0, pid[0]);
  if (!process) return null;
  kernel32.IsWow64Process(process, narrow);
  const address =
    narrow[0] && !anyWidth
      ? null
      : kernel32.VirtualAllocEx(process, null, BYTES, C.MEM_COMMIT | C.MEM_RESERVE, C.PAGE_READWRITE);
  const remote = address ? new Remote(control, process, address) : null;
  try {
    return remote && (await use(remote));
  } finally {
    if (remote && !remote.unanswered) kernel32.VirtualFreeEx(process, address, 0, C.MEM_RELEASE);
    kernel32.CloseHandle(process);
  }
}

/** Sends a message that fills in a RECT, which may start out with the message's further arguments. */
export async function remoteRect(
  control: Target,
  message: number,
  w: number,
  rect = emptyRect(),
): Promise<Rect | null> {
  const found = await withRemote(control, (remote) => remote.exchange(message, w, rect));
  return found ? clientToScreen(control.hwnd, edgesIn(rect)) : null;
}
