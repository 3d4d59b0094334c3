/** The soak's end of probe.cjs: which processes of the product live, and what they hold. */
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { createInterface } from "node:readline";

/** After a full collection. The first three are the heap, and the first four megabytes. */
export interface Measure {
  /** All of the heap but the next two, and buffers. */
  data: number;
  /** What V8 has compiled. */
  code: number;
  /** The journal and the windows' histories. */
  pasts: number;
  resident: number;
  /** Node's timers, sockets and requests. */
  pending: number;
}

export interface Probe {
  pid: number;
  /** `daemon`, `relay`, `deaf relay`, a helper's name, or else its command. */
  name: string;
  since: number;
  /** Undefined once it has ended. */
  measure(): Promise<Measure | undefined>;
}

export type Probes = Awaited<ReturnType<typeof listenToProbes>>;

function nameOf(command: string): string {
  if (command.endsWith("main.js serve")) return "deaf relay";
  if (/main\.js serve/.test(command)) return "relay";
  if (/^((?!launcher\.js).)*deskwatch-daemon\.js/.test(command)) return "daemon";
  return /adapters\/(\w+)\/index\.js/.exec(command)?.[1] ?? command;
}

export async function listenToProbes() {
  const alive = new Set<Probe>();
  const server = createServer(async (socket) => {
    const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
    const closed = new Promise<void>((resolve) => socket.on("error", () => {}).on("close", () => resolve()));
    const hear = async () => {
      const line = await Promise.race([lines.next().catch(() => {}), closed]);
      return line?.value && JSON.parse(line.value);
    };
    const hello = await hear();
    if (!hello) return;
    const measure = () => {
      socket.write("?");
      return hear();
    };
    const probe = { pid: hello.pid, name: nameOf(hello.command), since: performance.now(), measure };
    alive.add(probe);
    await closed;
    alive.delete(probe);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    alive: () => [...alive],
    /** For the product. `path` gives a file's name as the product's system writes it. */
    env: (path: (file: URL) => string) => ({
      NODE_OPTIONS: `--require ${JSON.stringify(path(new URL("probe.cjs", import.meta.url)))}`,
      DESKWATCH_SOAK_PORT: `${(server.address() as AddressInfo).port}`,
    }),
  };
}
