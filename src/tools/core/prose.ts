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

  async below(view: View, top = false): Promise<string> {
    if (view.frame && !top) return "";
    if (view.flows) return this.paragraphs(view);
    const isField = view.editable || view.value !== undefined;
    const isHolder = !isField && !view.pieces && (view.children.length > 0 || view.rows !== undefined);
    const isHeading =
      isHolder && (top || (view.role === "row" && view.children.some(({ name }) => name === view.name)));
    const own = isHeading ? "" : await this.own(view);
    const { level = view.role === "heading" ? 1 : undefined, page } = view.facts ?? {};
    if (page && !own)
      this.gaps.add("some pages give no text: they are pictures, or are still being loaded. Read again, or use ocr");
    if (own && (level || page)) this.marks.push({ text: own, level, page });
    if (top && isField) return own;
    const parts = [isField && wordingOf(view) ? `${wordingOf(view)}: ${own}` : own];
    const far = view.rows === undefined ? null : await this.allRows(view);
    parts.push(...(far ?? (await this.each(view.children))));
    return parts.filter((part) => part !== "").join(view.role === "row" ? "\t" : "\n");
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
    if (view.ocr) this.ocrChars += text.length + 1;
    this.chars += text.length;
    return text;
  }

  private async each(views: readonly View[]): Promise<string[]> {
    const parts: string[] = [];
    for (const view of views) if (!this.stopped && this.chars < MAX_TEXT_CHARS) parts.push(await this.below(view));
    return parts;
  }

  /** Null if the container gives only the rows in view. */
  private async allRows(view: View): Promise<string[] | null> {
    const { call, mirror } = this;
    const label = elementLabel(view);
    const readPage = ({ tree, cut }: Page): Promise<string[]> => {
      if (cut) this.gaps.add(`parts of the rows of ${label} are too large to read`);
      const root = tree.view() as View;
      return this.each((pathTo(root, view.ref)?.at(-1) ?? root).children);
    };
    const parts: string[] = [];
    for (let from = 0; from < (view.rows ?? 0) && !this.stopped; from += ITEMS_PER_PAGE) {
      this.goesOn = from > 0 && this.chars > this.wanted;
      this.stopped = this.goesOn || call.core.clock.now() > this.deadline;
      if (this.stopped && !this.goesOn)
        this.gaps.add(`there was time for ${from} of the ${view.rows} rows of ${label}. Use scroll and map`);
      if (this.stopped) break;
      const page = mirror.problem ? null : await mirror.beyond(view.id, from, ITEMS_PER_PAGE, call.signal, readPage);
      if (!page) {
        this.gaps.add(`of ${label} it has only the rows in view: pass that as target`);
        return null;
      }
      parts.push(...page);
    }
    return parts;
  }
}
