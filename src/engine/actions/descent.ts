/** Opens one element after another, as a person would, to reach what doesn't show yet: in a menu, a tree or a row. */

import { DeskError, hasCode } from "../../../streams/errors.js";
import type { Freshness } from "../../../streams/mirror/mirror.js";
import { isActionable } from "../../../streams/mirror/view.js";
import type { NodeId, WindowInfo } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import { inPage } from "../input/aim.js";
import { leave } from "../input/mouse.js";
import type { Delivery } from "../pipeline/delivery.js";
import { whyNoForeground } from "../pipeline/permission.js";
import { elementsOf, type Found, HINTS_ONLY, RESCAN, refreshAll, scopeOf, until } from "../windows/look.js";
import { beside, heldBy, isClosed, isMenuItem, openerOf, TREE_ROWS } from "./contents.js";
import { type Opener, openersOf, REST_MS } from "./openers.js";

const CLOSE_WAIT_MS = 700;

type Look = (freshness: Freshness) => Promise<Found[]>;

/** One step of the way. */
export interface Level {
  matches(items: Found[]): Found[];
  /** Gives the one match among what `holder` shows, or throws what is to be said of a miss. */
  pick(items: Found[], holder: Found): Found;
  /** The holder stands for its row. What shows elsewhere under the pointer may be another row's, and doesn't count. */
  inRow?: boolean;
}

/** An element that has been opened, as it was before, and what that made appear. */
interface Opened extends Pick<Opener, "closers" | "rests"> {
  item: Found;
  appeared: Found[];
}

export async function shownIn(call: LookingCall, window: WindowInfo, freshness = HINTS_ONLY): Promise<Found[]> {
  await call.desktop.watcher.relist(call.signal);
  const scope = scopeOf(call, [window]);
  await refreshAll(call, scope, freshness);
  return elementsOf(scope);
}

/** The outermost document around it. A browser has others besides, and shows the address of a link outside them all. */
function pageOf({ mirror, view }: Found): NodeId | undefined {
  return mirror.tree?.ancestors(view.id).findLast(({ role }) => role === "document")?.id;
}

function isInTooltip({ mirror, view }: Found): boolean {
  return view.role === "tooltip" || !!mirror.tree?.ancestors(view.id).some(({ role }) => role === "tooltip");
}

/** It lasts for one delivery. What a level holds is what lies in it, or whatever opening it made appear. */
export class Descent {
  private readonly opened: Opened[] = [];
  /** By ref, which of the elements of its role and name an item is. */
  private readonly places = new Map<string, number>();

  constructor(
    private readonly delivery: Delivery,
    private readonly window: WindowInfo,
    private readonly manner: { byInput: boolean; isMenu: boolean },
  ) {}

  /** Goes from `top` through the levels, and gives the last match to `finish`. A failure closes what was opened. */
  async follow(top: Found, levels: Level[], finish: (item: Found) => Promise<void>): Promise<void> {
    const { delivery } = this;
    try {
      let item = top;
      for (const level of levels) item = level.pick(await this.enter(item, level), item);
      await finish(item);
    } catch (error) {
      if (delivery.signal.aborted || hasCode(error, "blocked", "interrupted")) throw error;
      // What stays open counts as delivered, unless another route is still to go on from there.
      if (!(await this.close()) && !hasCode(error, "unsupported")) await delivery.send(async () => {});
      throw error;
    }
  }

  private shown(freshness?: Freshness): Promise<Found[]> {
    return shownIn(this.delivery, this.window, freshness);
  }

  /** Qt makes all rows of a tree anew as one opens. Only what follows that has changed, so it keeps its place among its like. */
  private asNow(all: Found[], item: Found): Found {
    const { ref, role, name } = item.view;
    const now = all.find(({ view }) => view.ref === ref);
    const alike = all.filter(({ view }) => view.role === role && view.name === name);
    if (now) this.places.set(ref, alike.indexOf(now));
    return now ?? alike[this.places.get(ref) ?? -1] ?? item;
  }

  private isShut(all: Found[], { item, appeared }: Opened): boolean {
    // A toolkit's menu says that it is collapsed also while it is open.
    if (isClosed(item.view) && (inPage(item) || TREE_ROWS.has(item.view.role)))
      return isClosed(this.asNow(all, item).view);
    const refs = new Set(appeared.map(({ view }) => view.ref));
    return !all.some(({ view }) => refs.has(view.ref) && (isActionable(view) || inPage(item)));
  }

  /** Gives what the item holds, once that has a match or all ways to open it have been tried. */
  private async enter(given: Found, level: Level): Promise<Found[]> {
    const { delivery, manner } = this;
    let all = await this.shown();
    const item = this.asNow(all, given);
    let items = await this.held(all, item, level);
    if (level.matches(items).length > 0) return items;
    const isOpenMenu = manner.isMenu && items.some(({ view }) => isMenuItem(view));
    if (manner.isMenu && manner.byInput && !isOpenMenu) all = await this.withoutHover(all, item, level);

    const isNested = this.opened.length > 0 && isMenuItem(item.view);
    const button = openerOf(all, item);
    const openers = isOpenMenu ? [] : openersOf(delivery, item, button, { ...manner, isNested });
    if (openers.length === 0) return this.awaitUnopened(item, level, isOpenMenu);
    const known = new Set(all.map(({ view }) => view.ref));
    const page = pageOf(item);
    for (const opener of openers) {
      try {
        await opener.open();
      } catch (error) {
        if (opener !== openers.at(-1) && hasCode(error, "unsupported", "waiting_for_focus")) continue;
        throw error;
      }
      const opened: Opened = {
        item: button,
        closers: isNested ? [] : opener.closers,
        rests: opener.rests,
        appeared: [],
      };
      this.opened.push(opened);
      items = await this.awaitMatch(level, opener.waitMs, opener === openers.at(-1), async (freshness) => {
        all = await this.shown(freshness);
        const now = this.asNow(all, item);
        opened.appeared = all.filter(
          (each) => !known.has(each.view.ref) && (!page || pageOf(each) === page) && !isInTooltip(each),
        );
        const isRemade = TREE_ROWS.has(item.view.role) && now.view.ref !== item.view.ref;
        const fresh = isRemade || (level.inRow && opener.rests) ? [] : opened.appeared;
        if (level.matches(fresh).length > 0) return fresh;
        await opener.keep?.();
        return [...new Set([...(await this.held(all, now, level)), ...fresh])];
      });
      if (level.matches(items).length > 0 || !this.isShut(all, opened)) break;
    }
    return items;
  }

  private async held(all: Found[], item: Found, { inRow }: Level): Promise<Found[]> {
    const own = await heldBy(this.delivery, all, item);
    const { role, children } = item.view;
    // As in any selector, an element with nothing in it stands for its neighbours. Those of an item are its equals.
    const standsIn = !this.manner.isMenu && !isClosed(item.view) && (inRow || children.length === 0);
    const isEqual = ({ view }: Found): boolean => view.role === role && ["treeitem", "menuitem", "tab"].includes(role);
    return standsIn ? [...new Set([...own, ...beside(all, item).filter((each) => !isEqual(each))])] : own;
  }

  /** A page's menu may be open already because the pointer is on it. Only with that away does it show what it holds. */
  private async withoutHover(all: Found[], item: Found, level: Level): Promise<Found[]> {
    const isNear = (now: Found[]): boolean => level.matches(beside(now, item)).length > 0;
    if (this.opened.length > 0 || !inPage(item) || !isNear(all)) return all;
    await leave(this.delivery, this.window);
    await until(this.delivery, CLOSE_WAIT_MS, async () => !isNear(await this.shown()) || undefined, HINTS_ONLY);
    return this.shown();
  }

  private async awaitUnopened(item: Found, level: Level, isOpen: boolean): Promise<Found[]> {
    const { delivery } = this;
    const isOpenNow = isOpen || item.view.states.includes("expanded");
    const items = await this.awaitMatch(level, REST_MS, true, async (freshness) => {
      const all = await this.shown(freshness);
      return this.held(all, this.asNow(all, item), level);
    });
    if (level.matches(items).length > 0 || isOpenNow || whyNoForeground(delivery)) return items;
    const message = `${quote(item.view.name)} shows no such element, unless under the pointer. Use route "foreground".`;
    throw new DeskError("unsupported", message, { delivered: "no" });
  }

  /** `isLast`: no other way to open the item is left, so a miss must be sure. */
  private async awaitMatch(level: Level, ms: number, isLast: boolean, look: Look): Promise<Found[]> {
    const matching = async (): Promise<Found[] | undefined> => {
      const items = await look(HINTS_ONLY);
      return level.matches(items).length > 0 ? items : undefined;
    };
    return (await until(this.delivery, ms, matching, HINTS_ONLY)) ?? look(isLast ? RESCAN : HINTS_ONLY);
  }

  /** Closes what was opened, the innermost first. False if some of it stays open. */
  private async close(): Promise<boolean> {
    let isAllShut = true;
    for (const opened of this.opened.toReversed()) {
      const look = async (freshness = HINTS_ONLY): Promise<true | undefined> =>
        this.isShut(await this.shown(freshness), opened) || undefined;
      for (const close of opened.closers) {
        if (await look()) break;
        await close(this.asNow(await this.shown(), opened.item)).catch(() => {});
        await until(this.delivery, CLOSE_WAIT_MS, () => look(), HINTS_ONLY);
      }
      // What has come while the pointer only rested may have come anyway.
      if (opened.closers.length > 0 && !opened.rests) isAllShut &&= !!((await look()) ?? (await look(RESCAN)));
    }
    return isAllShut;
  }
}
