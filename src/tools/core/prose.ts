/** `read` of anything but a table: all the text in and below an element, a line each, and a table's row on one. */

import type { Page } from "../../../streams/mirror/beyond.js";
import type { Mirror } from "../../../streams/mirror/mirror.js";
import { pathTo, type View, wordingOf } from "../../../streams/mirror/view.js";
import type { Call } from "../../engine/call/call.js";
import { ITEMS_PER_PAGE } from "../../engine/query/far.js";
import { type Paragraph, paragraphsOf } from "../../engine/query/paragraphs.js";
import { FAR_MS } from "../../engine/query/search.js";
import { asShown, type Shown } from "../../engine/query/shown.js";
import { MAX_TEXT_CHARS, wholeText } from "../../engine/query/text.js";
import { elementLabel } from "../../engine/render/lines.js";

const isTitles = ({ role, children }: View): boolean =>
  role === "row" && children.length > 0 && children.every((child) => child.role === "columnheader");

/** The Explorer's rows are items of a list. */
const isLine = ({ role, children }: View): boolean =>
  role === "row" || (role === "listitem" && children.some((child) => child.role === "cell"));

/** Whether its name tells nothing more than what is in it does. */
function isToldByParts(view: View): boolean {
  const { role, name, children } = view;
  if (name === "" || view.facts) return false;
  if (role === "group") return children.some((child) => child.name === name && child.value === undefined);
  return isLine(view) && (isTitles(view) || children.some((child) => child.name === name || child.value === name));
}

export class Prose {
  /** Each says what the text lacks, and the cure. */
  readonly gaps = new Set<string>();
  /** It ends where enough had been read, short of the rows that would follow. */
  goesOn = false;
  /** The length of the lines that OCR read, which come last. */
  ocrChars = 0;
  /** The headings and the pages, in order. */
  readonly marks: Paragraph[] = [];
  private chars = 0;
  private stopped = false;
  private readonly deadline: number;

  /** Rows out of view are read only until there are more than `wanted` characters. */
  constructor(
    private readonly call: Call,
    private readonly mirror: Mirror,
    private readonly shown: Shown,
    private readonly wanted: number,
  ) {
    this.deadline = call.core.clock.now() + FAR_MS;
  }

  /** `titled`: it is a row, or a cell of one, under a row of titles. */
  async below(view: View, top = false, titled = false): Promise<string> {
    if (view.frame && !top) return "";
    if (view.paged) return this.paragraphs(view);
    const isField = view.editable || view.value !== undefined;
    const isHolder = !isField && !view.pieces && (view.children.length > 0 || view.rows !== undefined);
    const isHeading = isHolder && (top || isToldByParts(view));
    const own = isHeading ? "" : await this.own(view);
    const { level = view.role === "heading" ? 1 : undefined, page } = view.facts ?? {};
    if (page && !own)
      this.gaps.add("some pages give no text: they are pictures, or are still being loaded. Read again, or use ocr");
    if (own && (level || page)) this.marks.push({ text: own, level, page });
    // Such a cell's name only repeats its column's title.
    const isBare = (each: View): boolean => titled && each.role === "cell" && each.value !== undefined;
    if (top && isField) return own;
    const first = isField && wordingOf(view) && !isBare(view) ? `${wordingOf(view)}: ${own}` : own;
    // A header's buttons sort and filter, and are no part of its title.
    const inner = view.children.filter(({ role }) => view.role !== "columnheader" || !own || role !== "button");
    const hasTitles = isLine(view) ? titled : inner.some(isTitles);
    const far = view.rows === undefined ? null : await this.allRows(view, hasTitles);
    const parts = far ?? (await this.each(inner, hasTitles));
    // An empty cell keeps its place, so that those after it stay under their titles.
    const kept = parts.filter((part, at) => part !== "" || (!far && isLine(view) && isBare(inner[at] as View)));
    return [...(first ? [first] : []), ...kept].join(isLine(view) ? "\t" : "\n");
  }

  private async paragraphs(view: View): Promise<string> {
    const { paragraphs, gap } = await paragraphsOf(this.call, { mirror: this.mirror, view });
    if (gap) this.gaps.add(gap);
    if (gap && paragraphs.length === 0) return (await this.each(view.children)).join("\n");
    this.marks.push(...paragraphs.filter(({ text, level, page }) => page || (text && level)));
    return paragraphs.map(({ text }) => text).join("\n");
  }

  private async own(view: View): Promise<string> {
    const { text, cutAt } = await wholeText(this.call, { mirror: this.mirror, view: asShown(view, this.shown) });
    if (cutAt) this.gaps.add(`only the first ${cutAt} characters of ${elementLabel(view)} can be read`);
    if (view.ocr && view.role !== "cell") this.ocrChars += text.length + 1;
    this.chars += text.length;
    return text;
  }

  private async each(views: readonly View[], titled = false): Promise<string[]> {
    const parts: string[] = [];
    for (const view of views)
      if (!this.stopped && this.chars < MAX_TEXT_CHARS) parts.push(await this.below(view, false, titled));
    return parts;
  }

  /** Null if the container gives only the rows in view. */
  private async allRows(view: View, titled: boolean): Promise<string[] | null> {
    const { call, mirror } = this;
    const label = elementLabel(view);
    const readPage = ({ tree, cut }: Page, isFirst: boolean): Promise<string[]> => {
      if (cut) this.gaps.add(`parts of the rows of ${label} are too large to read`);
      const root = tree.view() as View;
      const rows = (pathTo(root, view.ref)?.at(-1) ?? root).children;
      if (titled && rows.some(({ id }) => tree.node(id)?.unmade))
        this.gaps.add(`the rows of ${label} that are out of view tell only their names: pass that as target`);
      // A list that makes its rows on demand gives only those, and not its titles.
      const titles = isFirst && !rows.some(isTitles) ? view.children.filter(isTitles) : [];
      return this.each([...titles, ...rows], titled);
    };
    const parts: string[] = [];
    for (let from = 0; from < (view.rows ?? 0) && !this.stopped; from += ITEMS_PER_PAGE) {
      this.goesOn = from > 0 && this.chars > this.wanted;
      this.stopped = this.goesOn || call.core.clock.now() > this.deadline;
      if (this.stopped && !this.goesOn)
        this.gaps.add(`there was time for ${from} of the ${view.rows} rows of ${label}. Use scroll and map`);
      if (this.stopped) break;
      const use = (each: Page): Promise<string[]> => readPage(each, from === 0);
      const page = mirror.problem ? null : await mirror.beyond(view.id, from, ITEMS_PER_PAGE, call.signal, use);
      if (!page) {
        this.gaps.add(`of ${label} it has only the rows in view: pass that as target`);
        return null;
      }
      parts.push(...page);
    }
    return parts;
  }
}
