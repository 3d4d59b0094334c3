import type { Socket } from "node:net";
import { messageOf } from "../../streams/errors.js";
import { OneAtATime } from "../../streams/one-at-a-time.js";
import type { ArchiveChoice } from "../base/archive-choice.js";
import { resolvePath } from "../base/paths.js";
import type { MemorySlot } from "../engine/archive/slot.js";
import { whyNoWriting } from "../engine/call/writing.js";
import { BOUND, type McpHello, say } from "../protocol/handshake.js";
import type { DaemonCore } from "./core.js";

interface Greeting {
  memory: MemorySlot;
  /** Gives the archive that is bound, which the welcome tells the client. */
  bound?: ArchiveChoice;
  warnings: string[];
}

function askedFor({ options: { workspace, dataDir, session, resume }, cwd }: McpHello): ArchiveChoice | undefined {
  if (workspace !== undefined) return { workspace: workspace && resolvePath(cwd, workspace), session, resume };
  return dataDir === undefined ? undefined : { dataDir: resolvePath(cwd, dataDir), session, resume };
}

/** Binds what a client's flags name, or what it had before. The archive is let go when the client goes. */
export async function bindAtHello(socket: Socket, hello: McpHello, core: DaemonCore): Promise<Greeting> {
  const announce = (place: ArchiveChoice): void => {
    greeting.bound = place;
  };
  const barred = (): string | undefined =>
    whyNoWriting({ core, session: { readOnly: hello.options.readOnly === true } });
  const memory: MemorySlot = { changes: new OneAtATime(), announce, barred, registered: askedFor(hello)?.workspace };
  const greeting: Greeting = { memory, warnings: [] };
  const place = hello.bound ?? askedFor(hello);
  try {
    if (place) await (await import("../engine/archive/binding.js")).bind(memory, place);
  } catch (error) {
    // A workspace that has gone since must not keep a running host from all other tools.
    if (!hello.bound) throw error;
    greeting.warnings.push(`The archive could not be resumed, so nothing is archived. ${messageOf(error)}`);
  }
  memory.announce = (params) => say(socket, { jsonrpc: "2.0", method: BOUND, params });
  const release = (): void => void memory.changes.run(() => memory.writer?.close());
  if (socket.destroyed) release();
  else socket.once("close", release);
  return greeting;
}
