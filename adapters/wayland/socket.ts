/** A Unix socket that carries file descriptors, which Node's own can't. */
import { closeSync } from "node:fs";
import koffi from "koffi";

const AF_UNIX = 1;
const SOCK_STREAM = 1;
const CLOEXEC = 0x80000;
const MSG_DONTWAIT = 0x40;
const MSG_NOSIGNAL = 0x4000;
const MSG_CMSG_CLOEXEC = 0x40000000;
const SOL_SOCKET = 1;
const SCM_RIGHTS = 1;
const ADDRESS_BYTES = 110;
const READ_BYTES = 65_536;
/** libwayland sends at most 28 descriptors at once. */
const CONTROL_BYTES = 256;

const libc = koffi.load(null);
koffi.struct("iovec", { base: "void *", length: "size_t" });
koffi.struct("msghdr", {
  name: "void *",
  nameLength: "uint32",
  parts: "iovec *",
  partCount: "size_t",
  control: "void *",
  controlLength: "size_t",
  flags: "int",
});
const CMSGHDR = koffi.struct("cmsghdr", { length: "size_t", level: "int", type: "int" });
const HEADER_BYTES = koffi.sizeof(CMSGHDR);
const socket = libc.func("int socket(int, int, int)");
const connect = libc.func("int connect(int, void *, uint32)");
const sendmsg = libc.func("intptr sendmsg(int, msghdr *, int)");
const recvmsg = libc.func("intptr recvmsg(int, msghdr *, int)");
const pipe2 = libc.func("int pipe2(void *, int)");
const memfdCreate = libc.func("int memfd_create(str, uint32)");

function checked(result: number, call: string): number {
  if (result < 0) throw new Error(`${call} failed with errno ${koffi.errno()}`);
  return result;
}

function message(data: Buffer, control: Buffer | null): object {
  const parts = { base: data, length: data.length };
  return { parts, partCount: 1, control, controlLength: control?.length ?? 0 };
}

export function pipe(): [read: number, write: number] {
  const ends = new Int32Array(2);
  checked(pipe2(ends, CLOEXEC), "pipe2");
  return [...ends] as [number, number];
}

/** Opens a file that has no name, and gives its descriptor. */
export function memoryFile(): number {
  return checked(memfdCreate("deskwatch", 1), "memfd_create");
}

export class FdSocket {
  private readonly fd = checked(socket(AF_UNIX, SOCK_STREAM | CLOEXEC, 0), "socket");
  private readonly poll: { close(): void };
  private readonly data = Buffer.alloc(READ_BYTES);
  private closed = false;

  constructor(
    path: string,
    private readonly onData: (data: Buffer, fds: number[]) => void,
    private readonly onEnd: () => void,
  ) {
    const address = Buffer.alloc(ADDRESS_BYTES);
    koffi.encode(address, "uint16", AF_UNIX);
    address.write(path, 2);
    checked(connect(this.fd, address, address.length), "connect");
    this.poll = koffi.node.poll(this.fd, { readable: true }, () => this.read());
  }

  /** Fails rather than wait for a peer that has stopped reading. */
  send(data: Buffer, fd?: number): void {
    const control = fd === undefined ? null : Buffer.alloc(HEADER_BYTES + 8);
    if (control) {
      koffi.encode(control, CMSGHDR, { length: HEADER_BYTES + 4, level: SOL_SOCKET, type: SCM_RIGHTS });
      koffi.encode(control, HEADER_BYTES, "int", fd);
    }
    if (!this.closed && sendmsg(this.fd, message(data, control), MSG_DONTWAIT | MSG_NOSIGNAL) !== data.length)
      this.end();
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.poll.close();
    closeSync(this.fd);
  }

  private end(): void {
    this.close();
    this.onEnd();
  }

  private read(): void {
    const control = Buffer.alloc(CONTROL_BYTES);
    const count = recvmsg(this.fd, message(this.data, control), MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (count < 0 && koffi.errno() === koffi.os.errno.EAGAIN) return;
    if (count <= 0) {
      this.end();
      return;
    }
    const fds: number[] = [];
    for (let at = HEADER_BYTES; at < koffi.decode(control, "size_t"); at += 4)
      fds.push(koffi.decode(control, at, "int"));
    this.onData(this.data.subarray(0, count), fds);
  }
}
