/** A window as UI Automation shows it. */
import { hasCode } from "../../../streams/errors.js";
import type { Point } from "../../../streams/model.js";
import type { FieldText, Grid, Node, NodeId, Operation, Place } from "../../../streams/ports.js";
import type { WinEvent } from "../../win32/ffi/win-events.js";
import { kindOf } from "../classic/kinds.js";
import { isClickableStatic } from "../classic/simple.js";
import { ClassicTree, classicId, hwndOf, isClassicId } from "../classic/tree.js";
import { ask, COM, failed } from "../com/calls.js";
import type { Client } from "../com/client.js";
import type { Element } from "../com/element.js";
import { standsAlone, user32, W } from "../hwnd.js";
import type { Turn } from "../lane.js";
import { clip, MAX_TEXT_CHARS, stale, type Tree, withNewlines } from "../tree.js";
import { BULK, findLeaves, findValues, type Listing, listAll, listInView, mayBeHuge, unmadeTotal } from "./children.js";
import { isPage, Pages } from "./chromium.js";
import { contentOf, type Description, describe, isAtomic, isSecret, namingOf, unlessStale } from "./describe.js";
import { ancestorsOf, Entries, type Entry } from "./entries.js";
import { extrasOf } from "./extras.js";
import { fieldOf } from "./field.js";
import { gridOf } from "./grid.js";
import { hit } from "./hit.js";
import { operate } from "./operations.js";
import { inPage } from "./page.js";
import { profileOf } from "./profiles.js";
import { hasAria, inBrowser, isSpan } from "./roles.js";
import { isStruck } from "./struck.js";
import { type Surroundings, WindowListener } from "./window-listener.js";

/** How long what a listing told about a child is trusted, if no event says otherwise. */
const FOREKNOWN_MS = 3000;
/** A container that can't be listed in time this often is read like a huge list, and a text by its beginning. */
const MAX_TIMEOUTS = 2;
const SLOW_TEXT_CHARS = 10_000;

type Children = Pick<Node, "children" | "rows">;

type Part = keyof Entry["timeouts"];

const isSlow = (entry: Entry | undefined, part: Part): boolean => (entry?.timeouts[part] ?? 0) >= MAX_TIMEOUTS;

const textLimitOf = (entry: Entry): number | undefined =>
  isSlow(entry, "text") || isSlow(entry, "whole") ? MAX_TEXT_CHARS : undefined;

/** Notes whether `read` runs out of time, so that one slow element doesn't fail every scan of its window. */
async function counted<T>(turn: Turn, entry: Entry, part: Part, read: () => Promise<T>): Promise<T> {
  try {
    const result = await read();
    turn.check();
    if (!isSlow(entry, part)) entry.timeouts[part] = 0;
    return result;
  } catch (error) {
    if (hasCode(error, "unresponsive")) entry.timeouts[part]++;
    throw error;
  }
}

export class AutomationTree implements Tree {
  readonly root: NodeId;
  readonly watcher: WindowListener;
  private readonly entries = new Entries();
  private readonly pages: Pages;
  /** It does what window messages do better. Its nodes are the rows of huge classic lists. */
  private readonly classic: ClassicTree;

  constructor(
    turn: Turn,
    private readonly around: Surroundings,
    root: Element,
    private readonly isDialog: boolean,
  ) {
    this.root = root.id || `${around.hwnd}`;
    this.watcher = new WindowListener(around, this.entries, this.entries.hold(turn, this.root, root, undefined));
    this.pages = new Pages(around.hwnd);
    this.classic = new ClassicTree(around.hwnd, isDialog, () => {});
  }

  /** Wakes its pages and starts its hints. Repeatable. */
  async start(turn: Turn): Promise<void> {
    await this.pages.wake(turn);
    await this.watcher.listen();
  }

  close(turn: Turn): void {
    this.watcher.stop(turn);
    this.entries.clear(turn);
  }

  async read(turn: Turn, id: NodeId, deep: boolean): Promise<Node | null> {
    if (isClassicId(id)) return this.classic.read(turn, id);
    turn.calls += this.watcher.calls;
    this.watcher.calls = 0;
    await this.pages.wake(turn);
    return this.readEntry(turn, id, deep).catch(unlessStale);
  }

  async locate(turn: Turn, ids: NodeId[]): Promise<(Place | null)[]> {
    const found = new Map<NodeId, Element>();
    const siblings = new Map<Entry | undefined, number>();
    for (const parent of ids.map((id) => this.entries.get(id)?.parent))
      siblings.set(parent, (siblings.get(parent) ?? 0) + 1);
    for (const [parent, count] of siblings) {
      if (!parent || count < BULK || this.entries.get(parent.id) !== parent || this.isPaged(parent)) continue;
      const { anything, requests } = this.clientFor(parent);
      const children = await parent.element.children(turn, anything, requests.place).catch(unlessStale);
      for (const child of children ?? []) found.set(child.id, child);
    }
    const places: (Place | null)[] = [];
    for (const id of ids) {
      if (isClassicId(id)) places.push(await this.classic.place(turn, id, ids.length === 1));
      else if (ids.length === 1) places.push(await this.placeWithPoint(turn, id));
      else {
        const element = found.get(id) ?? (await this.fresh(turn, id, "place").catch(unlessStale));
        places.push(element?.rect ? { rect: element.rect } : null);
      }
    }
    return places;
  }

  async text(turn: Turn, id: NodeId, maxChars: number): Promise<string | null> {
    if (isClassicId(id)) return this.classic.text(turn, id, maxChars);
    const { client } = this.around;
    const element = await this.fresh(turn, id);
    const { name, caption } = await namingOf(turn, client, element);
    if (isSecret(element, name, caption)) return null;
    const entry = this.entries.get(id);
    if (!entry) throw stale("element");
    const slow = isSlow(entry, "text");
    const most = textLimitOf(entry) ?? Number.POSITIVE_INFINITY;
    // Line ends may shrink by half.
    const extent = { maxChars: Math.min(most, 2 * maxChars), slow };
    const content = await counted(turn, entry, "whole", () => contentOf(turn, client, element, extent)).finally(() => {
      // Its node must tell of the limit before a text is cut by it.
      if (most > MAX_TEXT_CHARS && textLimitOf(entry)) this.around.hint(id);
    });
    const text = content ?? (element.type === "Text" ? name : undefined);
    return text === undefined ? null : clip(withNewlines(text), maxChars);
  }

  async field(turn: Turn, id: NodeId, text: string): Promise<FieldText> {
    const element = this.entries.get(id)?.element;
    if (!element) return this.classic.field(turn, id, text);
    const isEdit = element.hwnd && kindOf(element.hwnd) === "edit";
    return isEdit ? this.classic.field(turn, classicId(element.hwnd), text) : fieldOf(turn, element, text);
  }

  async hit(turn: Turn, id: NodeId, point: Point): Promise<NodeId[]> {
    const entry = this.entries.get(id);
    const hwnd = entry?.element.hwnd ?? 0;
    if (entry && !(hwnd && kindOf(hwnd))) return hit(turn, this.around.client, this.entries, entry, point);
    // For a classic control, the order of its windows is exact and cheap.
    const line = await this.classic.hit(turn, entry ? classicId(hwnd) : id, point);
    return line.map((each) => this.entries.ofWindow(hwndOf(each))?.id ?? each);
  }

  async grid(turn: Turn, id: NodeId, from: number, count: number): Promise<Grid | null> {
    if (isClassicId(id)) return this.classic.grid(turn, id, from, count);
    const element = await this.fresh(turn, id);
    // Messages are cheaper, and scroll nothing.
    const byMessage =
      element.hwnd && kindOf(element.hwnd) ? await this.classic.grid(turn, classicId(element.hwnd), from, count) : null;
    return byMessage ?? gridOf(turn, this.around.client, element, from, count);
  }

  /** Only of a container that can be listed in one call. Any other makes its rows on demand, or is too slow. */
  async children(turn: Turn, id: NodeId, from: number, count: number): Promise<NodeId[] | null> {
    const entry = this.entries.get(id);
    if (!entry || this.isPaged(entry)) return null;
    const client = this.clientFor(entry);
    const all = await entry.element.children(turn, client.anything, client.requests.listed);
    const page = all && unmadeTotal(entry.element, all) === undefined && all.slice(from, from + count);
    // Without a runtime id an element would not be known again.
    if (!page || page.some((child) => !child.id)) return null;
    for (const child of page) if (!this.entries.get(child.id)) this.entries.hold(turn, child.id, child, entry);
    return page.map((child) => child.id);
  }

  async perform(turn: Turn, id: NodeId, operation: Operation): Promise<void> {
    this.entries.forgetForeknown();
    if (isClassicId(id)) return this.classic.perform(turn, id, operation);
    const element = await this.fresh(turn, id);
    const kind = element.hwnd ? kindOf(element.hwnd) : undefined;
    // While an Invoke waits for a modal dialog, Windows Forms answers no other call. A posted click doesn't wait.
    const byMessage =
      (operation.kind === "invoke" &&
        kind === "button" &&
        element.type === "Button" &&
        element.is("IsInvokePatternAvailable")) ||
      (operation.kind === "invoke" && kind === "static" && isClickableStatic(element.hwnd)) ||
      ("text" in operation && kind === "edit");
    if (byMessage) return this.classic.perform(turn, classicId(element.hwnd), operation);
    await operate(turn, this.around.hwnd, element, operation);
  }

  release(turn: Turn, ids: NodeId[]): void {
    for (const id of ids) if (id !== this.root) this.entries.drop(turn, id);
  }

  hear(event: WinEvent): void {
    if (event.objectId === W.OBJID_WINDOW && event.event !== W.EVENT_OBJECT_DESTROY && isPage(event.hwnd)) {
      this.pages.unchecked = true;
    }
    this.watcher.hear(event);
  }

  private clientFor(entry: Entry): Client {
    return entry.page ? this.around.client.raw : this.around.client;
  }

  /** Providers use an element again for another item, and then give it another id. */
  private async fresh(turn: Turn, id: NodeId, request: "full" | "place" = "full"): Promise<Element> {
    const entry = this.entries.get(id);
    const element = await entry?.element.update(turn, this.clientFor(entry).requests[request]);
    if (!element || element.id !== entry?.element.id) throw stale("element");
    return element;
  }

  private async placeWithPoint(turn: Turn, id: NodeId): Promise<Place | null> {
    const { rect, pointer } = await this.fresh(turn, id, "place");
    if (!rect) return null;
    const [point, found] = [{ x: 0, y: 0 }, [0]];
    const result = await ask(turn, COM.IUIAutomationElement.GetClickablePoint, pointer, point, found);
    return !failed(result) && found[0] ? { rect, point } : { rect };
  }

  private async readEntry(turn: Turn, id: NodeId, deep: boolean): Promise<Node> {
    const entry = this.entries.get(id);
    if (!entry) throw stale("element");
    const told = entry.foreknown;
    const known = deep && told && performance.now() - told.at < FOREKNOWN_MS ? told : undefined;
    entry.foreknown = undefined;
    if (!known) this.entries.hold(turn, id, await this.fresh(turn, id), entry.parent);
    const { element } = entry;
    if (element.type === "Document" && inBrowser(element)) entry.page = entry;
    const client = this.clientFor(entry);
    const content = { fetched: known?.value, ...(isSlow(entry, "text") && { slow: true, maxChars: SLOW_TEXT_CHARS }) };
    let description = await counted(turn, entry, "text", () => describe(turn, client, element, content));
    if (id === this.root) {
      description.role = this.isDialog ? "dialog" : description.role === "group" ? "window" : description.role;
    }
    const leaf = known?.leaf || description.states.includes("password") || (id !== this.root && isAtomic(element));
    const { children, rows } = leaf
      ? { children: [], rows: undefined }
      : await this.childrenOf(turn, entry, deep, known?.struck);
    this.entries.setChildren(turn, entry, children);
    if (entry.page && entry.page !== entry) {
      const hasWords = isSpan(element) && description.name.trim() !== "";
      const struck = hasWords && (known?.struck ?? (await this.struck(turn, entry))) === true;
      description = inPage(element, description, { isEmpty: children.length === 0, struck });
    }
    const extras = await extrasOf(turn, client, entry, { ...description, children });
    entry.given = { role: description.role, states: description.states, rows };
    if (description.states.includes("focused")) this.watcher.focused = id;
    return {
      id,
      ...description,
      ...extras,
      children,
      ...(rows !== undefined && { rows }),
      ...(rows !== undefined && profileOf(element).scrollsToGiveCells && { scrollsToRead: true }),
      ...(textLimitOf(entry) && { textLimit: textLimitOf(entry) }),
      ...(this.isHidden(entry, description) && { hidden: true }),
      ...(this.pages.loading(element, children.length === 0) && { loading: true }),
    };
  }

  /** Undefined if only a part of its text is. A page that keeps taking too long to tell is no longer asked. */
  private async struck(turn: Turn, entry: Entry): Promise<boolean | undefined> {
    const { page, element } = entry;
    if (!page) return undefined;
    if ([entry, ...ancestorsOf(entry)].some((each) => each.element.string("AriaRole") === "deletion")) return true;
    if (isSlow(page, "style")) return false;
    const asking = (): Promise<boolean | undefined> => isStruck(turn, this.around.client, page.element, element);
    return counted(turn, page, "style", asking);
  }

  /** UI Automation calls it off screen whether it is hidden or scrolled away. What scrolling reaches says so. */
  private isHidden(entry: Entry, { role, states }: Description): boolean {
    if (role === "list" || role === "listitem") {
      const box = ancestorsOf(entry).find((above) => above.given?.role === "combobox");
      if (box) return box.given?.states.includes("collapsed") === true;
    }
    if (entry.page && hasAria(entry.element, "hidden")) return true;
    if (!states.includes("offscreen") || entry.element.rect || user32.IsIconic(this.around.hwnd)) return false;
    const scrolls =
      entry.element.is("IsScrollItemPatternAvailable") || ["listitem", "treeitem", "row", "cell"].includes(role);
    return role === "menuitem" || !scrolls;
  }

  private isPaged(entry: Entry): boolean {
    return isSlow(entry, "children") || mayBeHuge(entry.element);
  }

  private async list(turn: Turn, entry: Entry, request: bigint): Promise<Listing> {
    const client = this.clientFor(entry);
    if (this.isPaged(entry)) return listInView(turn, client, entry.element, request);
    return counted(turn, entry, "children", () => listAll(turn, client, entry.element, request));
  }

  /** `struck` is what is known already of all its text. */
  private async childrenOf(turn: Turn, entry: Entry, deep: boolean, struck?: boolean): Promise<Children> {
    const { hwnd } = this.around;
    const client = this.clientFor(entry);
    const { element } = entry;
    // Without a grid, UI Automation can't start at the rows in view. A classic list can.
    if (element.hwnd && this.isPaged(entry) && element.number("GridRowCount") === undefined) {
      const list = await this.classic.read(turn, classicId(element.hwnd));
      if (list?.rows !== undefined && list.children.length > 0) return { children: list.children, rows: list.rows };
    }
    const { elements, rows } = await this.list(turn, entry, deep ? client.requests.full : client.requests.listed);
    const above = new Set([entry, ...ancestorsOf(entry)].map(({ id }) => id));
    const children = new Map<NodeId, Element>();
    elements.forEach((child, index) => {
      // Without a runtime id, any change in the number of siblings makes it a new element.
      const id = child.id || `${entry.id}/${index}/${elements.length}`;
      const owned = child.hwnd !== 0 && child.hwnd !== hwnd && standsAlone(child.hwnd);
      if (!owned && !above.has(id) && !children.has(id)) children.set(id, child);
    });
    const unknown = [...children.keys()].filter((id) => !this.entries.get(id));
    // New children are read next, and all at once is cheaper.
    if (!deep && unknown.length > BULK && rows === undefined) return this.childrenOf(turn, entry, true);

    const inBulk = deep && rows === undefined && !this.isPaged(entry) ? elements : [];
    const leaves = await findLeaves(turn, client, element, inBulk);
    const values = await findValues(turn, client, element, inBulk);
    const isDeletion = element.string("AriaRole") === "deletion";
    const allStruck =
      deep && children.size > 0 ? isDeletion || (struck ?? (await this.struck(turn, entry))) : undefined;
    for (const [id, child] of children) {
      const held = this.entries.get(id);
      if (held && !deep) held.parent = entry;
      else this.entries.hold(turn, id, child, entry);
      const foreknown = { at: performance.now(), leaf: leaves.has(id), value: values.get(id), struck: allStruck };
      if (deep) (this.entries.get(id) as Entry).foreknown = foreknown;
    }
    return { children: [...children.keys()], rows };
  }
}
