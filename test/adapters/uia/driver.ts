/** The mirror's reader and tree on the Accessibility port, with no scan that a test has not asked for. */
import { expect, vi } from "vitest";
import { Descent, Reader, type ReaderContext } from "../../../streams/mirror/reader.js";
import type { Role } from "../../../streams/model.js";
import type { Hint, Node, Operation, Ports, ReadOptions, WindowInfo } from "../../../streams/ports.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";
import { speak } from "../../support/fixture.js";
import { compile, type WindowsRig } from "../../support/windows.js";
import type { Bridge } from "../../support/wine/bridge.js";
import type { Trees } from "./trees.js";

export const signal = NEVER_ABORTED;
const OPTIONS = { maxNodes: 10_000, ms: 250, readUnmarked: false };

/** Starts a program of test/fixtures/uia. */
export async function startOwn(rig: WindowsRig, name: "provider" | "controls" | "icons" | "common") {
  const source = new URL(`../../fixtures/uia/${name}.c`, import.meta.url);
  return speak(rig.spawn(await compile(source, { gui: true, libs: ["comctl32", "ole32", "oleaut32", "uuid"] })));
}

/** Waits for a window of this title, or of this class. */
export async function findWindow(desktop: Bridge<Ports>, title: string): Promise<WindowInfo> {
  const find = async () =>
    (await desktop.ports.windows.list(signal)).windows.find((window) =>
      [window.title, window.className].includes(title),
    );
  return (await vi.waitUntil(find, { timeout: 20_000 })) as WindowInfo;
}

export class View {
  private readonly reader: Reader;
  private slice = {};
  /** As the port counts them. */
  calls = 0;

  private constructor(
    readonly trees: Trees,
    readonly window: WindowInfo,
    readonly root: string,
  ) {
    const port = { read: (_, ids, options) => this.ask(ids, { ...options, ...this.slice }) };
    // With a clock that stands still, no scan is cut for being slow.
    const context = { port, clock: { now: () => 0 }, stats: {}, newRef: () => "", limits: () => OPTIONS };
    this.reader = new Reader(window.id, root, context as ReaderContext, signal);
  }

  get nodes(): Map<string, Node> {
    return new Map(this.all().map((node) => [node.id, node]));
  }

  static async open(trees: Trees, window: WindowInfo): Promise<View> {
    const root = await trees.port.open(window, signal);
    if (root === null) throw new Error(`${window.title} has no tree.`);
    return new View(trees, window, root).scan();
  }

  async read(ids: string[], deep: boolean, options = {}) {
    const result = await this.ask(ids, { ...OPTIONS, deep, ...options });
    this.reader.tree.apply(result);
    return result;
  }

  /** `slice` overrides the options of each read. */
  async scan(ids = [this.root], slice = {}): Promise<this> {
    this.slice = slice;
    for (const descent = new Descent(ids, true); !descent.done; ) await this.reader.advance(descent);
    const left = this.reader.tree.sweep();
    if (left.length > 0) await this.trees.port.release(this.window.id, left, signal);
    return this;
  }

  /** Reads what the hints so far name, and nothing else. Gives those hints. */
  async follow(): Promise<Hint[]> {
    await this.trees.port.sync(this.window.id, signal);
    const mine = this.trees.hints.splice(0).filter((hint) => hint.kind !== "reset" && hint.window === this.window.id);
    for (const hint of new Map(mine.map((hint) => [JSON.stringify(hint), hint])).values()) {
      if (hint.kind !== "node") await this.scan();
      else if (hint.deep) await this.scan([hint.node]);
      else {
        await this.read([hint.node], false);
        await this.scan([...this.reader.tree.missing]);
      }
    }
    return mine;
  }

  /** Polls `look` while following hints alone. */
  eventually<T>(look: () => T) {
    return expect.poll(async () => {
      await this.follow();
      return look();
    });
  }

  all(role?: Role, name?: string): Node[] {
    const { tree } = this.reader;
    const nodes = [tree.node(this.root) ?? [], tree.descendants(this.root)].flat();
    return nodes.filter((node) => node.role === (role ?? node.role) && node.name === (name ?? node.name));
  }

  get(role: Role, name?: string): Node {
    const [node] = this.all(role, name);
    if (!node) throw new Error(`No ${role} ${name} among ${this.all().map((n) => `${n.role} ${n.name}`)}.`);
    return node;
  }

  childNames(role: Role, name?: string) {
    return this.get(role, name).children.map((id) => this.reader.tree.node(id)?.name);
  }

  perform(node: Node, operation: Operation | Exclude<Operation["kind"], "set_value" | "insert_text">) {
    const full = typeof operation === "string" ? { kind: operation } : operation;
    return this.trees.port.perform(this.window.id, node.id, full, signal);
  }

  text(node: Node, maxChars = 100_000) {
    return this.trees.port.text(this.window.id, node.id, maxChars, signal);
  }

  locate(...nodes: Node[]) {
    return this.trees.port.locate(
      this.window,
      nodes.map((node) => node.id),
      signal,
    );
  }

  /** Every node again, by a shallow read. */
  async shallow(): Promise<Node[]> {
    return (
      await this.read(
        this.all().map((node) => node.id),
        false,
      )
    ).nodes;
  }

  close() {
    return this.trees.port.close(this.window.id, signal);
  }

  private async ask(ids: string[], options: ReadOptions) {
    const result = await this.trees.port.read(this.window.id, ids, options, signal);
    this.calls += result.calls;
    return result;
  }
}
