/** Connects to the JVMs whose windows are read. Nothing is started until the first one is. */
import { defaultIfEmpty, firstValueFrom } from "rxjs";
import { DeskError } from "../../../streams/errors.js";
import type { Log, WindowInfo } from "../../../streams/ports.js";
import { MessageThread } from "../../win32/ffi/message-thread.js";
import type { Turn } from "../lane.js";
import type { Hinter } from "../tree.js";
import { Calls } from "./calls.js";
import { bridgeOf, Channel } from "./channel.js";
import { Jvm, type Surroundings } from "./jvm.js";
import type { JavaEvent } from "./packages.js";
import { JavaTree } from "./tree.js";

export function bridgeIsOff(): DeskError {
  const message =
    "This Java program runs without the Java Access Bridge, so it shows no elements. Run `jabswitch -enable` from " +
    "its Java's bin folder and start it again; a Java without jabswitch has no bridge. Until then, call map with ocr.";
  return new DeskError("unsupported", message, { delivered: "no" });
}

export class JavaBridge {
  /** By their bridge windows. */
  private readonly jvms = new Map<number, Jvm>();
  private thread?: MessageThread<never, JavaEvent | number>;
  private ear?: Promise<number>;

  /** `fail` is called if the thread for events dies. */
  constructor(
    private readonly log: Log,
    private readonly fail: (error: Error) => void,
  ) {}

  /** Null if the program's bridge is off, and undefined if that knows nothing of the window yet. */
  async open(
    turn: Turn,
    window: WindowInfo,
    hint: Hinter,
    inLane: Surroundings["inLane"],
  ): Promise<JavaTree | null | undefined> {
    const bridge = bridgeOf(window.pid);
    const jvm = bridge && (this.jvms.get(bridge) ?? (await this.connect(turn, bridge, inLane)));
    if (!jvm) return null;
    // Unless it has a window by then, it is left again after this turn.
    void jvm.tidy();
    const hwnd = Number(window.id);
    await jvm.listen(turn, true);
    const root = await new Calls(jvm, turn, hwnd).root();
    turn.check();
    return root ? new JavaTree(jvm, hwnd, root, window.kind === "dialog", hint) : undefined;
  }

  async close(): Promise<void> {
    await this.thread?.close();
  }

  private async connect(turn: Turn, bridge: number, inLane: Surroundings["inLane"]): Promise<Jvm | null> {
    this.ear ??= this.startHearing();
    const channel = new Channel(bridge, await this.ear);
    let isGreeted = false;
    try {
      isGreeted = await turn.call(() => channel.greet());
    } finally {
      if (!isGreeted) channel.close();
    }
    if (!isGreeted) return null;
    const jvm = new Jvm(channel, { inLane, log: this.log, onEnd: () => this.jvms.delete(bridge) });
    this.jvms.set(bridge, jvm);
    return jvm;
  }

  /** The thread's first notice is its window. */
  private startHearing(): Promise<number> {
    this.thread = new MessageThread(new URL("./event-thread.js", import.meta.url), this.fail);
    this.thread.notices$.subscribe((notice) => {
      if (typeof notice !== "number") this.jvms.get(notice.bridge)?.hear(notice);
    });
    return firstValueFrom(this.thread.notices$.pipe(defaultIfEmpty(0))) as Promise<number>;
  }
}
