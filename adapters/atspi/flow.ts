/**
 * A text document in LibreOffice has only the paragraphs in view as elements. So it is read by turning its pages with its
 * scroll bar, and then turned back. Following the relation `flows to` instead leaves paragraphs with wrong texts.
 */
import { DeskError } from "../../streams/errors.js";
import type { Grid, NodeId } from "../../streams/ports.js";
import type { Accessible } from "./accessible.js";
import { lengthOf } from "./content.js";
import { selectText } from "./editing.js";
import type { Signal } from "./listener.js";
import { EMBEDDED } from "./spans.js";
import { has, R, S } from "./vocabulary.js";

/** The scroll bar's actions. */
const PAGE_UP = 2;
const PAGE_DOWN = 3;
/** One call turns pages for this long. A selection can't be continued, so it may take longer. */
const READING_MS = 4000;
const SEEKING_MS = 12_000;
/** If reading is not continued within this time, the document is turned back. */
const PAUSE_MS = 1000;
/** What was read is kept for this long, unless the application tells of a change. */
const KEPT_MS = 120_000;
const MAX_CHARS = 4_000_000;
const MAX_DEPTH = 5;

interface Row {
  text: string;
  level: string;
  /** The scroll bar's value at which it was in view. */
  place: number;
}

/** Those in view, also in tables and frames. */
async function paragraphsIn(holder: Accessible, depth = MAX_DEPTH): Promise<Accessible[]> {
  const within = async (child: Accessible): Promise<Accessible[]> => {
    const role = await child.role();
    if (role === R.paragraph || role === R.heading) return [child];
    return depth > 0 && role !== R.scrollBar ? paragraphsIn(child, depth - 1) : [];
  };
  return (await Promise.all((await holder.children()).map(within))).flat();
}

async function barOf(document: Accessible): Promise<Accessible | undefined> {
  for (const part of (await (await document.parent())?.children()) ?? [])
    if ((await part.role()) === R.scrollBar && has((await part.states()) ?? [], S.vertical)) return part;
  return undefined;
}

const placeOf = async (bar: Accessible): Promise<number> => (await bar.get<number>("Value", "CurrentValue")) ?? 0;

/** Gives the new place. */
async function turn(bar: Accessible, action: number): Promise<number> {
  await bar.request("Action", "DoAction", "i", action);
  return placeOf(bar);
}

/** Goes as near to `place` as whole pages allow. Whatever value the bar is given, it goes to the top. False if time ran out. */
async function seek(bar: Accessible, place: number, deadline: number): Promise<boolean> {
  let at = await placeOf(bar);
  if (place <= at / 2 && place !== at) at = await bar.setNumber(0).then(() => placeOf(bar));
  for (let step = 0; Math.abs(place - at) > step / 2; ) {
    if (performance.now() > deadline) return false;
    const next = await turn(bar, place > at ? PAGE_DOWN : PAGE_UP);
    if (next === at) break;
    [step, at] = [Math.abs(next - at), next];
  }
  return true;
}

export class Flow {
  private rows: Row[] = [];
  private chars = 0;
  private isWhole = false;
  private readAt = 0;
  /** Where reading goes on, and the paragraphs that were read there. */
  private front = { place: 0, ids: new Set<NodeId>() };
  /** Where the document was before its pages were turned, until it is there again. */
  private home?: number;
  private pause?: NodeJS.Timeout;
  private work: Promise<unknown> = Promise.resolve();

  /** Whatever the application tells may be an edit, also of a part that is out of view. Its status bar only follows. */
  hear({ member }: Signal, isStatus: boolean): void {
    if (this.home === undefined && !isStatus && member !== "BoundsChanged") this.readAt = 0;
  }

  /** Implements `Accessibility.grid`. Until the end has been reached, `total` is one more than what has been read. */
  grid(document: Accessible, from: number, count: number): Promise<Grid | null> {
    return this.inTurn(async () => {
      const bar = await barOf(document);
      if (!bar) return null;
      if (from === 0 && (this.readAt === 0 || performance.now() - this.readAt > KEPT_MS)) this.forget();
      if (!this.isWhole && this.rows.length < from + count) await this.readOn(document, bar);
      const rows = this.rows.slice(from, from + count).map(({ text, level }) => [text, level]);
      return { headers: [], rows, total: this.rows.length + (this.isWhole ? 0 : 1) };
    });
  }

  /** False unless a paragraph that has been read holds the phrase. */
  select(document: Accessible, phrase: string, onlyCaret: boolean): Promise<boolean> {
    return this.inTurn(async () => {
      const selectInView = async (): Promise<boolean> => {
        for (const paragraph of await paragraphsIn(document)) {
          if (!(await paragraph.textUpTo((await lengthOf(paragraph)) ?? 0)).includes(phrase)) continue;
          // A selection would be added to those in other paragraphs, unless the caret is moved first.
          await paragraph.request("Component", "GrabFocus");
          return (await selectText(paragraph, phrase, true)) && (onlyCaret || selectText(paragraph, phrase, false));
        }
        return false;
      };
      const [bar, row] = [await barOf(document), this.rows.find(({ text }) => text.includes(phrase))];
      this.home = undefined;
      if (await selectInView()) return true;
      if (!bar || !row) return false;
      if (!(await seek(bar, row.place, performance.now() + SEEKING_MS)))
        throw new DeskError("busy", "The document is still being turned to that page. Call again.", {
          delivered: "no",
        });
      for (const action of [PAGE_DOWN, PAGE_UP, PAGE_UP]) {
        if (await selectInView()) return true;
        await turn(bar, action);
      }
      return selectInView();
    });
  }

  private inTurn<T>(job: () => Promise<T>): Promise<T> {
    clearTimeout(this.pause);
    const result = this.work.then(job);
    this.work = result.catch(() => {});
    return result;
  }

  private forget(): void {
    Object.assign(this, { rows: [], chars: 0, isWhole: false, front: { place: 0, ids: new Set() } });
  }

  private async readOn(document: Accessible, bar: Accessible): Promise<void> {
    const deadline = performance.now() + READING_MS;
    const now = await placeOf(bar);
    this.home ??= now;
    try {
      if (now !== this.front.place) {
        if (!(await seek(bar, this.front.place, deadline))) return;
        // The paragraphs there have been read, but have been made anew.
        if (this.rows.length > 0) this.front.ids = new Set((await paragraphsIn(document)).map(({ id }) => id));
      }
      while (!this.isWhole && performance.now() < deadline) {
        const place = this.front.ids.size > 0 || this.front.place > 0 ? await turn(bar, PAGE_DOWN) : 0;
        const isAtEnd = place === this.front.place && (this.front.ids.size > 0 || place > 0);
        await this.take(await paragraphsIn(document), place);
        this.isWhole = isAtEnd || this.chars > MAX_CHARS || (place === 0 && this.front.ids.size === 0);
      }
    } finally {
      this.readAt = performance.now();
      if (this.isWhole) await this.turnBack(bar);
      else this.pause = setTimeout(() => this.inTurn(() => this.turnBack(bar)).catch(() => {}), PAUSE_MS).unref();
    }
  }

  /** A paragraph that stays in view keeps its id. */
  private async take(paragraphs: Accessible[], place: number): Promise<void> {
    const read = async (paragraph: Accessible): Promise<Row> => {
      const [length = 0, role] = await Promise.all([lengthOf(paragraph), paragraph.role()]);
      const level = role === R.heading ? ((await paragraph.attributes()).level ?? "1") : "";
      return { text: (await paragraph.textUpTo(length)).replaceAll(EMBEDDED, ""), level, place };
    };
    const rows = await Promise.all(paragraphs.filter(({ id }) => !this.front.ids.has(id)).map(read));
    this.rows.push(...rows);
    this.chars += rows.reduce((sum, { text }) => sum + text.length + 1, 0);
    this.front = { place, ids: new Set(paragraphs.map(({ id }) => id)) };
  }

  private async turnBack(bar: Accessible): Promise<void> {
    try {
      if (this.home !== undefined) await seek(bar, this.home, performance.now() + 2 * READING_MS);
      await bar.app.barrier();
    } finally {
      this.home = undefined;
    }
  }
}
