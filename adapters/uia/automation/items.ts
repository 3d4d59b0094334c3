/**
 * The items that a list has not made. Its ItemContainer pattern gives a placeholder for each, without scrolling. That
 * tells a name at most, until its VirtualizedItem pattern makes the item, which scrolls to it.
 */
import type { Role } from "../../../streams/model.js";
import type { Node } from "../../../streams/ports.js";
import { kindOf } from "../classic/kinds.js";
import { ask, COM, fetch } from "../com/calls.js";
import type { Client } from "../com/client.js";
import { C } from "../com/declarations.js";
import { Element } from "../com/element.js";
import { type ControlType, PROPERTY } from "../com/ids.js";
import { stringVariant, withBstr } from "../com/variants.js";
import type { Turn } from "../lane.js";
import { clip, stale, statesOf } from "../tree.js";
import { unlessStale } from "./describe.js";
import type { Entries, Entry } from "./entries.js";
import { isClassName } from "./native.js";
import { profileOf } from "./profiles.js";
import { inBrowser } from "./roles.js";

export const COLLECTIONS: ControlType[] = ["List", "Tree", "Table", "DataGrid"];
const ITEM_ROLES: Partial<Record<ControlType, Role>> = { ListItem: "listitem", DataItem: "row", TreeItem: "treeitem" };
/** Items are reached only one after the other. A page that takes longer than this is not given. */
const PAGE_MS = 8000;
/** For this long, the next page goes on where the last one ended. */
const RESUME_MS = 10_000;

export const isItem = (element: Element): boolean => element.type in ITEM_ROLES;

/** A classic list's messages are cheaper, and a closed combo box has no rows to count. */
export function makesItems(list: Element): boolean {
  const isOpenBox = list.number("ExpandCollapseExpandCollapseState") === C.ExpandCollapseState_Expanded;
  const isList = list.type === "ComboBox" ? isOpenBox : COLLECTIONS.includes(list.type);
  return isList && list.is("IsItemContainerPatternAvailable") && !inBrowser(list) && !(list.hwnd && kindOf(list.hwnd));
}

/** The item after this one, or the first, or with `name` the next of that name. Undefined if the provider failed. */
async function itemAfter(
  turn: Turn,
  pattern: bigint,
  after: Element | null,
  name?: string,
): Promise<Element | null | undefined> {
  const find = (property: number, value: object): Promise<bigint | null | undefined> =>
    fetch(
      turn,
      COM.IUIAutomationItemContainerPattern.FindItemByProperty,
      pattern,
      after?.pointer ?? null,
      property,
      value,
    );
  const found = await (name === undefined
    ? find(0, { vt: C.VT_EMPTY })
    : withBstr(name, (text) => find(PROPERTY.Name, stringVariant(text))));
  return typeof found === "bigint" ? new Element(found) : found;
}

/** Whether the list has an item before or after those that it has made. */
export async function hasMoreItems(turn: Turn, client: Client, list: Element, made: Element[]): Promise<boolean> {
  const pattern = await list.pattern(turn, "ItemContainer");
  if (!pattern) return false;
  if (await itemAfter(turn, pattern, made.at(-1) ?? null).catch(unlessStale)) return true;
  const first = await itemAfter(turn, pattern, null).catch(unlessStale);
  return !!first && (await first.update(turn, client.requests.item).catch(unlessStale))?.id !== made[0]?.id;
}

/** Gives the element with all its properties, for which a placeholder is first made. */
export async function realized(turn: Turn, client: Client, element: Element): Promise<Element | null> {
  const made = await element.update(turn, client.requests.full).catch(unlessStale);
  if (made) return made;
  const pattern = await element.pattern(turn, "VirtualizedItem");
  if (pattern) await ask(turn, COM.IUIAutomationVirtualizedItemPattern.Realize, pattern);
  return element.update(turn, client.requests.full);
}

/** Whether the items' names tell them apart, and are not those of their class. */
export function areNamed(items: Element[]): boolean {
  const names = items.map((item) => item.string("Name").trim());
  return names.every((name, at) => name !== "" && !(isClassName(name) && name === names[at - 1]));
}

export interface ItemPage {
  items: Element[];
  /** How many the list has in all, if the page has come to its end. */
  total?: number;
}

/** One window's lists. */
export class Items {
  /** Where the last page ended: at `item`, after which comes the one of this `index`. */
  private last: { list: Entry; item: Element; index: number; at: number } | undefined;

  constructor(
    private readonly client: Client,
    private readonly entries: Entries,
  ) {}

  /** Null if the provider fails, or takes too long. */
  async page(turn: Turn, list: Entry, from: number, count: number): Promise<ItemPage | null> {
    const pattern = await list.element.pattern(turn, "ItemContainer");
    if (!pattern) return null;
    const { last } = this;
    const started = performance.now();
    const resumes = last?.list === list && last.index <= from && started - last.at < RESUME_MS;
    let [item, index]: [Element | null, number] = resumes ? [last.item, last.index] : [null, 0];
    const items: Element[] = [];
    let ended = false;
    let beforePage = item;
    for (; index < from + count && performance.now() - started < PAGE_MS; index++) {
      const next = await itemAfter(turn, pattern, item).catch((error) => unlessStale(error) ?? undefined);
      ended = next === null;
      if (ended) break;
      item = (index < from ? next : await next?.update(turn, this.client.requests.item).catch(unlessStale)) ?? null;
      if (!item || (index >= from && !isItem(item))) return null;
      if (index >= from) items.push(item);
      else beforePage = item;
    }
    this.clear(turn);
    const isWhole = ended || index === from + count;
    // A page that ran out of time is asked for again, and then spends none on the items before it.
    const mark = isWhole ? { item, index } : { item: beforePage, index: Math.min(index, from) };
    this.last = mark.item ? { list, item: mark.item.keep(), index: mark.index, at: performance.now() } : undefined;
    return ended ? { items, total: index } : isWhole ? { items } : null;
  }

  /** Null if it has been made meanwhile. It rejects as `stale` once its list no longer has it. */
  async placeholder(turn: Turn, entry: Entry, isFresh: boolean): Promise<Element | null> {
    if (isFresh) return entry.element;
    const { requests } = this.client;
    if (await entry.element.update(turn, requests.full).catch(unlessStale)) return null;
    const item = await entry.element.update(turn, requests.item);
    // WPF's placeholder goes on answering for an item that was removed, but has none after it.
    const pattern = await entry.parent?.element.pattern(turn, "ItemContainer");
    const isThere =
      item?.id === entry.id &&
      pattern &&
      ((await itemAfter(turn, pattern, item)) ?? (await itemAfter(turn, pattern, null, item.string("Name"))));
    if (!isThere) throw stale("element");
    return item;
  }

  nodeOf({ id, parent }: Entry, item: Element): Node {
    const selected = item.get("SelectionItemIsSelected");
    return {
      id,
      role: ITEM_ROLES[item.type] ?? "listitem",
      name: clip(item.string("Name")),
      states: statesOf({ selected, offscreen: true }),
      actions: selected === undefined ? [] : ["select"],
      children: [],
      ...(!(parent && profileOf(parent.element).namesUnmadeItems && this.showsOnlyNames(parent)) && { unmade: true }),
    };
  }

  clear(turn: Turn): void {
    this.last?.item.letGo(turn);
    this.last = undefined;
  }

  /** Whether the rows that have been read show nothing but their names. */
  private showsOnlyNames(list: Entry): boolean {
    const below = ({ children }: Entry): Entry[] => children.flatMap((id) => this.entries.get(id) ?? []);
    const isEcho = (part: Entry, row: Entry): boolean =>
      ["text", "image"].includes(part.given?.role ?? "") &&
      part.children.length === 0 &&
      row.element.string("Name").includes(part.element.string("Name"));
    const rows = below(list).filter(({ given }) => given?.role !== "scrollbar");
    return rows.every((row) => row.given?.role === "listitem" && below(row).every((part) => isEcho(part, row)));
  }
}
