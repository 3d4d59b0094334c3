import type { NodeId } from "../../streams/ports.js";
import { Accessible, type Reference } from "./accessible.js";
import { Application } from "./application.js";
import { askService, DAEMON, type Link, REGISTRY, ROOT_PATH } from "./bus.js";
import { SheetCell } from "./sheet.js";
import { Span } from "./spans.js";

/** The programs on the bus, by their names there. Each is held until it leaves. */
export class Applications {
  private readonly known = new Map<string, Application>();
  private readonly pids = new Map<string, number>();

  constructor(private readonly bus: Link) {}

  /** A node's id is its application's name followed by its path. */
  element(id: NodeId): Accessible {
    const madeUp = SheetCell.withId(id, this) ?? Span.withId(id, this);
    if (madeUp) return madeUp;
    const split = id.indexOf("/");
    const name = id.slice(0, split);
    const app = this.known.get(name) ?? new Application(this.bus, name);
    this.known.set(name, app);
    return new Accessible(this, app, id, id.slice(split));
  }

  /** Asks the registry and the bus alone, so a hung program delays nothing. */
  async roots(): Promise<{ root: Accessible; pid: number }[]> {
    const question = { destination: REGISTRY, path: ROOT_PATH, interface: "org.a11y.atspi.Accessible" };
    const listed = await askService<Reference[]>(this.bus, { ...question, member: "GetChildren" });
    const pids = await Promise.all(listed.map(([name]) => this.pidOf(name)));
    return listed.flatMap(([name], index) => {
      const pid = pids[index];
      return pid ? [{ root: this.element(name + ROOT_PATH), pid }] : [];
    });
  }

  forget(name: string): void {
    this.known.get(name)?.close();
    this.known.delete(name);
    this.pids.delete(name);
  }

  close(): void {
    for (const name of this.known.keys()) this.forget(name);
  }

  private async pidOf(name: string): Promise<number | undefined> {
    const question = { ...DAEMON, member: "GetConnectionUnixProcessID", signature: "s", body: [name] };
    const pid = this.pids.get(name) ?? (await askService<number>(this.bus, question).catch(() => undefined));
    if (pid) this.pids.set(name, pid);
    return pid;
  }
}
