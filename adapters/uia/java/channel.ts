/**
 * Our end of the Access Bridge to one JVM: a request is laid into shared memory, and a message has it answered there.
 * The JDK's DLL for this end is not used. It could come only from the program's own folder, which anyone may have
 * written, and it holds one lock for all JVMs, so that a hung one would stop the others.
 */
import { randomUUID } from "node:crypto";
import koffi from "koffi";
import { DeskError } from "../../../streams/errors.js";
import { user32 as windows } from "../../win32/api/windows.js";
import { lastError } from "../../win32/ffi/bind.js";
import { Scope } from "../../win32/ffi/scope.js";
import { pidOf } from "../../win32/hwnd.js";
import { stale } from "../tree.js";
import { J, type Package, type Request } from "./packages.js";
import { kernel32, S, user32 } from "./system.js";

/** These four are OpenJDK's, from AccessBridgeMessages.h, which a JDK doesn't ship. */
const MESSAGE_WAITING = S.WM_USER + 0x1001;
const GOING_AWAY = S.WM_USER + 0x1003;
const QUERY = "OK?\0";
const ANSWER = "OK!\0";

const BODY = J["sizeof(PackageType)"];
/** The JVM sets the byte after a request when it takes it. */
const SHARED_BYTES = BODY + koffi.sizeof("GetAccessibleActionsPackage") + 1;
const MAX_BRIDGES = 1000;

/** The hidden dialog by which a JVM with its bridge switched on takes requests, or 0. */
export function bridgeOf(pid: number): number {
  for (let step = 0, hwnd = 0; step < MAX_BRIDGES; step++) {
    hwnd = windows.FindWindowExW(0, hwnd, "#32770", "Access Bridge status");
    if (hwnd === 0 || pidOf(hwnd) === pid) return hwnd;
  }
  return 0;
}

/** Gives the request's size. */
function encode<Name extends Request>(memory: Buffer, name: Name, fields: Partial<Package<Name>>): number {
  const size = BODY + koffi.sizeof(`${name}Package`);
  memory.fill(0, 0, size + 1).writeInt32LE(J[`c${name}Package` as const]);
  koffi.encode(memory, BODY, `${name}Package`, fields);
  return size;
}

/** It takes one request at a time. None has a time-out, since the JVM would still write its answer over the next. */
export class Channel {
  private readonly scope = new Scope();
  private readonly name = `deskwatch-java-${randomUUID()}`;
  private memory?: Buffer;

  /** `ear` is the window of ours by which the JVM knows us. */
  constructor(
    readonly bridge: number,
    readonly ear: number,
  ) {
    const { scope, name } = this;
    const made = kernel32.CreateFileMappingW(S.INVALID_HANDLE_VALUE, null, S.PAGE_READWRITE, 0, SHARED_BYTES, name);
    const view = scope.own(made, kernel32.CloseHandle) && kernel32.MapViewOfFile(made, S.FILE_MAP_WRITE, 0, 0, 0);
    if (!view) {
      const message = `Windows gives no memory to share with Java (error ${lastError()}). Try again.`;
      scope.close();
      throw new DeskError("interrupted", message, { delivered: "no" });
    }
    scope.own(Number(view), () => kernel32.UnmapViewOfFile(view));
    this.memory = Buffer.from(koffi.view(view, SHARED_BYTES));
  }

  get isAlive(): boolean {
    return this.memory !== undefined && windows.IsWindow(this.bridge) !== 0;
  }

  /** Resolves to whether the JVM has opened the memory. */
  async greet(): Promise<boolean> {
    this.shared().write(QUERY, "latin1");
    // Windows reads the greeting at its address, which a buffer outside the pool and the heap keeps.
    const greeting = Buffer.allocUnsafeSlow(BODY + koffi.sizeof("MemoryMappedFileCreatedPackage") + 1);
    const cbData = encode(greeting, "MemoryMappedFileCreated", { bridgeWindow: this.ear, filename: this.name });
    const envelope = Buffer.alloc(koffi.sizeof("COPYDATASTRUCT"));
    koffi.encode(envelope, "COPYDATASTRUCT", { cbData, lpData: koffi.address(greeting) });
    await user32.SendMessageW.async(this.bridge, S.WM_COPYDATA, this.ear, envelope);
    greeting.fill(0);
    return this.shared().toString("latin1", 0, ANSWER.length) === ANSWER;
  }

  async exchange<Name extends Request>(name: Name, fields: Partial<Package<Name>>): Promise<Package<Name>> {
    const size = encode(this.shared(), name, fields);
    await user32.SendMessageW.async(this.bridge, MESSAGE_WAITING, this.ear, BigInt(size));
    const memory = this.shared();
    const answer = memory[size] === 1 && this.isAlive && koffi.decode(memory, BODY, `${name}Package`);
    // A text that was set may be a password.
    memory.fill(0, 0, size);
    if (!answer) throw stale("window");
    return answer;
  }

  async leave(): Promise<void> {
    await user32.SendMessageW.async(this.bridge, GOING_AWAY, this.ear, null);
  }

  close(): void {
    this.memory = undefined;
    this.scope.close();
  }

  private shared(): Buffer {
    if (!this.memory) throw stale("window");
    return this.memory;
  }
}
