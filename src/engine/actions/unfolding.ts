/** Opens one element after another, as a person would, to reach what doesn't show yet: in a menu, a tree or a row. */

import { DeskError, hasCode } from "../../../streams/errors.js";
import type { Freshness } from "../../../streams/mirror/mirror.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";
import { inPage } from "../input/aim.js";
import { leave } from "../input/mouse.js";
import type { Delivery } from "../pipeline/delivery.js";
import { whyNoForeground } from "../pipeline/permission.js";
import { type Found, HINTS_ONLY, RESCAN, until } from "../windows/look.js";
import { beside, heldBy, isClosed, isMenuItem, mayBelongTo, openerOf, TREE_ROWS } from "./contents.js";
import { openersOf, REST_MS } from "./openers.js";
import { CLOSE_WAIT_MS, type Opening, Openings } from "./openings.js";

type Look = (freshness: Freshness) => Promise<Found[]>;

/** One step of the way. */
export interface Level {
  matches(items: Found[]): Found[];
  /** Gives the one match among what `holder` shows, or throws what is to be said of a miss. */
  pick(items: Found[], holder: Found): Found;
  /** The holder stands for its row. What shows elsewhere under the pointer may be another row's, and doesn't count. */
  inRow?: boolean;
}

function isInMenu({ mirror, view }: Found): boolean {
  return !!mirror.tree?.ancestors(view.id).some(({ role }) => role === "menu");
}

/** It lasts for one delivery. What a level holds is what lies in it, or whatever opening it made appear. */
export class Unfolding {
  private openings: Openings;

  constructor(
    private readonly delivery: Delivery,
    private readonly window: WindowInfo,
    private readonly manner: { byInput: boolean; isMenu: boolean },
  ) {
    this.openings = new Openings(delivery, window);
  }

  /** Goes from `top` through the levels, and gives the last match to `finish`. A failure closes what was opened. */
  async follow(top: Found, levels: Level[], finish: (item: Found) => Promise<void>): Promise<void> {
    const { delivery, window } = this;
    const attempt = (): Promise<void> =>
      this.openings.undoingFailure(async () => {
        let item = top;
        for (const [depth, level] of levels.entries()) item = level.pick(await this.enter(item, level, depth), item);
        await finish(item);
      });
    await attempt().catch((error) => {
      // Scrolling to an item takes its menu from under the pointer, which closes it. The page then stands right.
      const mayHaveSlipped = this.manner.byInput && inPage(top) && hasCode(error, "stale", "covered");
      if (!mayHaveSlipped || delivery.action.delivered !== "no") throw error;
      this.openings = new Openings(delivery, window);
      return attempt();
    });
  }

  /** Gives what the item holds, once that has a match or all ways to open it have been tried. */
  private async enter(given: Found, level: Level, depth: number): Promise<Found[]> {
    const { delivery, manner, openings } = this;
    let all = await openings.shown();
    const item = openings.asNow(all, given);
    let items = await this.held(all, item, level);
    if (level.matches(items).length > 0) return items;
    const isOpenMenu = manner.isMenu && items.some(({ view }) => isMenuItem(view));
    if (manner.isMenu && manner.byInput && !isOpenMenu) all = await this.withoutHover(all, item, level);

    const isNested = isMenuItem(item.view) && (depth > 0 || isInMenu(item));
    const closesWithOuter = isNested && !openings.isEmpty;
    const button = openerOf(all, item);
    const openers = isOpenMenu ? [] : openersOf(delivery, item, button, { ...manner, isNested });
    if (openers.length === 0) return this.awaitUnopened(item, level, isOpenMenu);
    const before = all;
    for (const opener of openers) {
      let opening: Opening;
      try {
        opening = await openings.open(before, button, closesWithOuter ? { ...opener, closers: [] } : opener);
      } catch (error) {
        if (opener !== openers.at(-1) && hasCode(error, "unsupported", "waiting_for_focus")) continue;
        throw error;
      }
      items = await this.awaitMatch(level, opener.waitMs, opener === openers.at(-1), async (freshness) => {
        all = await openings.shown(freshness);
        const now = openings.asNow(all, item);
        const appeared = openings.see(all, opening);
        const isRemade = TREE_ROWS.has(item.view.role) && now.view.ref !== item.view.ref;
        const fresh = isRemade || (level.inRow && opener.rests) ? [] : appeared;
        if (level.matches(fresh).length > 0) return fresh;
        await opener.keep?.();
        return [...new Set([...(await this.held(all, now, level, true)), ...fresh])];
      });
      const hasMatch = level.matches(items).length > 0;
      opening.hasOpened ||= hasMatch;
      if (hasMatch || !openings.isShut(all, opening)) break;
    }
    return items;
  }

  private async held(all: Found[], item: Found, { inRow }: Level, wasClosed = false): Promise<Found[]> {
    const own = await heldBy(this.delivery, all, item);
    const { role, children } = item.view;
    // As in any selector, an element with nothing in it stands for its neighbours. Those of an item are its equals.
    const standsIn = !this.manner.isMenu && !isClosed(item.view) && (inRow || children.length === 0);
    const isEqual = ({ view }: Found): boolean => view.role === role && ["treeitem", "menuitem", "tab"].includes(role);
    const near = standsIn
      ? beside(all, item).filter((each) => !isEqual(each) && mayBelongTo(all, item, each, wasClosed))
      : [];
    return [...new Set([...own, ...near])];
  }

  /** A page's menu may be open already because the pointer is on it. Only with that away does it show what it holds. */
  private async withoutHover(all: Found[], item: Found, level: Level): Promise<Found[]> {
    const isNear = (now: Found[]): boolean => level.matches(beside(now, item)).length > 0;
    if (!this.openings.isEmpty || !inPage(item) || !isNear(all)) return all;
    await leave(this.delivery, this.window);
    await until(
      this.delivery,
      CLOSE_WAIT_MS,
      async () => !isNear(await this.openings.shown()) || undefined,
      HINTS_ONLY,
    );
    return this.openings.shown();
  }

  private async awaitUnopened(item: Found, level: Level, isOpen: boolean): Promise<Found[]> {
    const { delivery } = this;
    const isOpenNow = isOpen || item.view.states.includes("expanded");
    const items = await this.awaitMatch(level, REST_MS, true, async (freshness) => {
      const all = await this.openings.shown(freshness);
      return this.held(all, this.openings.asNow(all, item), level);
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
}
