/** Choosing a menu's item by its path, such as "File > Save As". */

import { DeskError } from "../../../streams/errors.js";
import type { Mirror } from "../../../streams/mirror/mirror.js";
import type { View } from "../../../streams/mirror/view.js";
import { isActionable } from "../../../streams/mirror/view.js";
import type { Node, WindowInfo } from "../../../streams/ports.js";
import { fold, quote } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import { spotOf } from "../input/aim.js";
import { tap } from "../input/keys.js";
import { clickSpot, reach } from "../input/mouse.js";
import { operate } from "../input/operate.js";
import type { Delivery } from "../pipeline/delivery.js";
import type { Plan } from "../pipeline/plan.js";
import { windowLabel } from "../render/lines.js";
import { elementsOf, type Found, HINTS_ONLY, ON_READ, problemOf, refreshAll, scopeOf, until } from "../windows/look.js";
import { best, Match, matchFolded } from "../windows/names.js";
import { namedOrWorking } from "../windows/naming.js";

const MAX_LEVELS = 8;
const OPEN_WAIT_MS = 2500;
const CLOSE_WAIT_MS = 700;
const CANDIDATES = 60;

/** A mnemonic in brackets, as in "ファイル(F)", and a shortcut after a tab or a run of spaces. */
const DRESSING = /\(&?[A-Z0-9]\)|(\t|(?<! ) {2,})\S.*$|[&_](?=\S)/gs;
const plain = (name: string): string => fold(name.trim().replace(DRESSING, ""));

export function parseMenuPath(value: string): string[] {
  const path = value.split(/\s>\s/.test(value) ? /(?<!\s)\s+>\s+/ : ">").map((name) => name.trim());
  if (path.length > MAX_LEVELS || path.some((name) => plain(name) === "")) {
    throw new DeskError("invalid", `value must be 1 to ${MAX_LEVELS} names apart by >, such as "File > Save As".`);
  }
  return path;
}

const rank = (name: string, wanted: string): number => matchFolded(plain(name), plain(wanted));

/** The items of a menu or menu bar, shown or not, without those of their submenus. */
function itemsOf(mirror: Mirror, { children }: Node): Node[] {
  return children.flatMap((id) => {
    const child = mirror.tree?.node(id);
    return !child ? [] : child.role === "menuitem" ? [child] : itemsOf(mirror, child);
  });
}

/** The item, where the application lists it while its menu is closed, and there is no doubt about it. */
function closedItem(mirror: Mirror, path: string[]): Node | undefined {
  const { tree } = mirror;
  let holders = tree?.descendants(tree.rootId).filter(({ role, hidden }) => role === "menubar" && !hidden) ?? [];
  for (const wanted of path) {
    const items = holders.flatMap((holder) => itemsOf(mirror, holder));
    holders = items.filter(({ name }) => rank(name, wanted) === Match.exact);
    if (holders.length !== 1 || holders[0]?.states.includes("disabled")) return undefined;
  }
  const item = holders[0] as Node;
  return item.actions.includes("invoke") && itemsOf(mirror, item).length === 0 ? item : undefined;
}

/** How a route works a menu. Opening and closing one changes nothing, so that doesn't count as delivered. */
interface Way {
  open(item: Found, level: number): Promise<void>;
  choose(item: Found): Promise<void>;
  /** Ways to close the menus below `top`, to be tried in turn. */
  closers(top: Found, depth: number): (() => Promise<void>)[];
}

function byPattern(delivery: Delivery): Way {
  const kindFor = ({ actions }: View): "invoke" | "toggle" | "select" | "expand" =>
    (["invoke", "toggle", "select", "expand"] as const).find((kind) => actions.includes(kind)) ?? "invoke";
  return {
    open: (item) => operate(delivery.preparing(), item, { kind: "expand" }),
    choose: (item) => operate(delivery, item, { kind: kindFor(item.view) }),
    closers: (top) => [() => operate(delivery.preparing(), top, { kind: "collapse" })],
  };
}

function byPointer(delivery: Delivery): Way {
  const backOut = (): Promise<void> => tap(delivery.preparing(), { modifiers: [], key: "Escape" });
  // A button that doesn't say that it opens a menu may do anything, so its click counts, and is never repeated.
  const mayRun = ({ view }: Found): boolean => view.role !== "menuitem" && !view.actions.includes("expand");
  return {
    async open(item, level) {
      const { role, actions, id } = item.view;
      const hasSubmenu =
        actions.includes("expand") || item.mirror.tree?.descendants(id).some((node) => node.role.startsWith("menu"));
      // A click would run an item that turns out to have no submenu. Resting on it can only open one.
      if (level > 0 && role === "menuitem" && !hasSubmenu) await reach(delivery.preparing(), spotOf(item));
      else await clickSpot(mayRun(item) ? delivery : delivery.preparing(), spotOf(item));
    },
    choose: (item) => clickSpot(delivery, spotOf(item)),
    // Escape would leave the keyboard in the menu bar.
    closers: (top, depth) => [
      ...(mayRun(top) ? [] : [() => clickSpot(delivery.preparing(), spotOf(top))]),
      ...Array(depth).fill(backOut),
    ],
  };
}

/** Opens one menu after another, as a person would. What a level holds is whatever opening it made appear. */
class Descent {
  /** The names as the application has them, which may be longer than those asked for. */
  readonly taken: string[] = [];

  constructor(
    private readonly call: LookingCall,
    private readonly window: WindowInfo,
    private readonly path: string[],
  ) {}

  /** What the path may start with: the items of the bar or of an open menu, else any button, such as a ☰. */
  async first(): Promise<Found> {
    const all = await this.shown(ON_READ);
    const items = all.filter(({ view }) => view.role === "menuitem");
    const isItem = items.length > 0 && (this.path.length === 1 || this.matches(items, 0).length > 0);
    const buttons = all.filter(({ view }) => ["button", "tab"].includes(view.role));
    // Clicking a button may do anything, so only its whole name will do.
    const named = buttons.filter(({ view }) => rank(view.name, this.path[0] as string) === Match.exact);
    return this.pick(isItem || named.length === 0 ? items : named, 0);
  }

  async follow(top: Found, way: Way): Promise<void> {
    const closed = new Set((await this.shown()).map(({ view }) => view.ref));
    let item = top;
    try {
      for (let level = 1; level < this.path.length; level++) item = await this.enter(item, level, way);
      await way.choose(item);
    } catch (error) {
      if (this.call.signal.aborted) throw error;
      const isShut = async (): Promise<true | undefined> =>
        (await this.shown()).every(({ view }) => closed.has(view.ref) || !isActionable(view)) || undefined;
      for (const close of way.closers(top, this.path.length)) {
        if (await isShut()) break;
        await close().catch(() => {});
        await until(this.call, CLOSE_WAIT_MS, isShut, HINTS_ONLY);
      }
      throw error;
    }
  }

  private async enter(item: Found, level: number, way: Way): Promise<Found> {
    const inside = (all: Found[]): Found[] =>
      all.filter(({ mirror, view }) => mirror.tree?.ancestors(view.id).some(({ id }) => id === item.view.id));
    const before = await this.shown();
    const isOpen = inside(before).some(({ view }) => view.role === "menuitem");
    const known = new Set(before.map(({ view }) => view.ref));
    if (!isOpen) await way.open(item, level - 1);
    let items: Found[] = [];
    const look = async (freshness = HINTS_ONLY): Promise<true | undefined> => {
      const all = await this.shown(freshness);
      const fresh = (isOpen ? inside(all) : all.filter(({ view }) => !known.has(view.ref))).filter(
        ({ view }) => view.role === "menuitem" || isActionable(view),
      );
      const entries = fresh.filter(({ view }) => view.role === "menuitem");
      items = entries.length > 0 ? entries : fresh;
      return this.matches(items, level).length > 0 || undefined;
    };
    if (!(await until(this.call, OPEN_WAIT_MS, look, HINTS_ONLY))) await look({ maxAgeMs: 0, force: true });
    return this.pick(items, level);
  }

  private async shown(freshness = HINTS_ONLY): Promise<Found[]> {
    await this.call.desktop.watcher.relist(this.call.signal);
    const scope = scopeOf(this.call, [this.window]);
    await refreshAll(this.call, scope, freshness);
    return elementsOf(scope);
  }

  private matches(items: Found[], level: number): Found[] {
    return best(items, ({ view }) => rank(view.name, this.path[level] as string));
  }

  private pick(items: Found[], level: number): Found {
    const matches = this.matches(items, level);
    const wanted = quote(this.path[level] as string);
    const where = level > 0 ? quote(this.path.slice(0, level).join(" > ")) : windowLabel(this.window);
    const [match] = matches;
    if (match && matches.length === 1) {
      this.taken[level] = match.view.name;
      if (!match.view.states.includes("disabled")) return match;
      throw new DeskError("disabled", `${wanted} is disabled in ${where}. Do first what enables it.`);
    }
    const candidates = (match ? matches : items).map(({ view }) => view.name).filter((name) => name !== "");
    const cure = candidates.length > 0 ? "Pick one of the candidates." : "It shows no menu: call map.";
    throw new DeskError(
      match ? "ambiguous" : "not_found",
      `${matches.length || "No"} items of ${where} match ${wanted}. ${cure}`,
      {
        data: { candidates: candidates.slice(0, CANDIDATES) },
      },
    );
  }
}

export async function planMenu(call: LookingCall, path: string[], name: string | undefined): Promise<Plan> {
  const window = namedOrWorking(call, name);
  const mirror = call.desktop.watcher.mirrors.use(window);
  await mirror.ready(ON_READ, call.signal);
  const problem = problemOf(mirror);
  if (problem) throw problem;
  const descent = new Descent(call, window, path);
  const top = await descent.first();
  const item = closedItem(mirror, path);
  const unfolds = path.length === 1 || top.view.actions.includes("expand");
  return {
    verb: "menu",
    isPress: true,
    summary: () =>
      `chose ${quote(path.map((asked, level) => descent.taken[level] ?? asked).join(" > "))} in ${windowLabel(window)}`,
    window,
    named: name !== undefined,
    pattern: item
      ? (delivery) => operate(delivery, { mirror, view: item }, { kind: "invoke" })
      : unfolds
        ? (delivery) => descent.follow(top, byPattern(delivery))
        : undefined,
    foreground: (delivery) => descent.follow(top, byPointer(delivery)),
  };
}
