/** Checks the cells that `mayKeepOldName` against their pixels, and knows the names that they show. */
import { createHash } from "node:crypto";
import type { SchedulerLike } from "rxjs";
import { intersect } from "../../../streams/geometry.js";
import { OneAtATime } from "../../../streams/one-at-a-time.js";
import type { Backend, Node, NodeId, Ocr, ReadResult } from "../../../streams/ports.js";
import { Recent } from "../../../streams/recent.js";
import { sleep } from "../../../streams/wait.js";
import type { Watcher } from "../../../streams/watcher.js";
import type { Settings } from "../../base/config/settings.js";
import { type CellPicture, cellPicture, runsOffRight, textsOf } from "./cells.js";
import { type CellReader, DrawnTable, type Row, type TableVerdict } from "./drawn-table.js";
import { ifVisible, readingFor } from "./reading.js";

const READING_MS = 12_000;
const MAX_READINGS = 2000;
/** A row that has been changed or scrolled into view is drawn within this time. */
export const DRAWING_MS = 200;
const WHOLE_TABLE = { deep: true, maxNodes: 5000, ms: 5000, readUnmarked: false };

export interface DrawnNamesContext {
  ocr: Ocr;
  clock: SchedulerLike;
  watcher(): Watcher;
  stateDir: string;
  settings(): Settings;
}

const hashOf = ({ ink }: CellPicture): string => createHash("sha1").update(ink).digest("base64");

/** The tables of one window. */
export class DrawnNames {
  /** As the application has told them, until the mirror releases them. */
  private readonly told = new Map<NodeId, Node>();
  private readonly tables = new Map<NodeId, DrawnTable>();
  /** By the hash of a cell's picture. */
  private readonly readings = new Recent<string, string>(MAX_READINGS);
  private readonly turns = new OneAtATime();
  /** What each cell shows that tells another name. */
  private names = new Map<NodeId, string>();
  /** The nodes that read otherwise now than the mirror has them. */
  private readonly owed = new Set<NodeId>();

  constructor(
    private readonly window: string,
    private readonly backend: Backend,
    private readonly context: DrawnNamesContext,
  ) {}

  /** Whether the pixels have shown that the table tells old names. */
  isBelied(table: NodeId): boolean {
    return !!this.tables.get(table)?.verdict.shown;
  }

  nameOf(cell: NodeId): string | undefined {
    return this.names.get(cell);
  }

  forget(ids: NodeId[]): void {
    for (const id of ids) for (const each of [this.told, this.tables]) each.delete(id);
  }

  /** Gives the nodes that were read with the names that they show, and adds those that the mirror is owed. */
  async correct(result: ReadResult, signal: AbortSignal): Promise<ReadResult> {
    this.note(result);
    await this.check(signal);
    const given = new Set(result.nodes.map(({ id }) => id));
    const others = [...this.owed].flatMap((id) => (given.has(id) ? [] : (this.told.get(id) ?? [])));
    this.owed.clear();
    const nodes = [...result.nodes, ...others].map((node) => {
      const [name, lack] = [this.names.get(node.id), this.tables.get(node.id)?.verdict.lack];
      const latest = this.told.get(node.id) ?? node;
      return { ...latest, ...(name !== undefined && { name }), ...(name && { ocr: true as const }), lack };
    });
    return { ...result, nodes };
  }

  /** Gives a table that the mirror should read again, since some node now reads otherwise. */
  check(signal: AbortSignal): Promise<NodeId | undefined> {
    return this.turns.run(async () => {
      for (const [id, table] of this.tables) await this.checkTable(id, table, signal);
      const names = new Map([...this.tables].flatMap(([id, table]) => table.corrections(this.rowsOf(id) ?? [])));
      for (const id of [...names.keys(), ...this.names.keys()])
        if (names.get(id) !== this.names.get(id)) this.owed.add(id);
      this.names = names;
      return this.owed.size > 0 ? [...this.tables.keys()][0] : undefined;
    });
  }

  private note({ nodes, gone }: ReadResult): void {
    this.forget(gone);
    for (const node of nodes.filter(({ mayKeepOldName }) => mayKeepOldName)) {
      this.told.set(node.id, node);
      if (node.role === "table" && !this.tables.has(node.id)) this.tables.set(node.id, new DrawnTable());
    }
  }

  /** A table without headers can't be sorted, and has none. Undefined while some of its cells have not been read. */
  private rowsOf(table: NodeId): Row[] | undefined {
    const innermost = (id: NodeId): (Node | undefined)[] => {
      const node = this.told.get(id);
      return node?.role === "cell" && node.children.length > 0 ? node.children.flatMap(innermost) : [node];
    };
    const parts = (this.told.get(table)?.children ?? []).map(innermost);
    if (parts.flat().includes(undefined)) return undefined;
    const headers = parts.filter(([node]) => node?.role === "columnheader");
    const cells = parts.filter(([node]) => node?.role === "cell") as Node[][];
    if (headers.every(([node]) => node?.hidden)) return [];
    const width = headers.length;
    return Array.from({ length: cells.length / width }, (_, at) => cells.slice(at * width, (at + 1) * width).flat());
  }

  private async checkTable(id: NodeId, table: DrawnTable, signal: AbortSignal): Promise<void> {
    const { accessibility } = this.backend;
    let rows = this.rowsOf(id);
    if (!rows) return;
    const { witnesses, lack } = table.verdict;
    // Rows that have been made anew are right again.
    const { gone = [] } = witnesses.length > 0 ? await this.readShallow(witnesses, signal) : {};
    if (witnesses.every((each) => gone.includes(each))) table.verdict = { witnesses: [] };
    const judge = (all: Row[]): Promise<TableVerdict> =>
      table.judge(all, (cells) => ifVisible(this.look(id, cells, signal), signal), {
        more: this.told.get(id)?.rows !== undefined,
        anyScript: this.context.settings().ocr_lang !== "eng",
      });
    let verdict = await judge(rows);
    if (table.isNews(verdict, rows)) {
      // The names or the pixels may only be late.
      await sleep(DRAWING_MS, this.context.clock, signal);
      const fresh = await accessibility.read(this.window, [id], WHOLE_TABLE, signal);
      this.note(fresh);
      for (const node of fresh.nodes) this.owed.add(node.id);
      rows = this.rowsOf(id) ?? [];
      verdict = await judge(rows);
    }
    table.accept(verdict, rows);
    if (verdict.lack !== lack) this.owed.add(id);
  }

  private readShallow(ids: NodeId[], signal: AbortSignal): Promise<ReadResult> {
    return this.backend.accessibility.read(this.window, ids, { ...WHOLE_TABLE, deep: false }, signal);
  }

  /** What OCR reads in these cells. A picture that has been read before is not read again. */
  private async look(table: NodeId, cells: Node[], signal: AbortSignal): ReturnType<CellReader> {
    const pictures = await this.pictures(table, cells, signal);
    const unread = new Map([...pictures.values()].map((picture) => [hashOf(picture), picture]));
    for (const hash of unread.keys()) if (this.readings.has(hash)) unread.delete(hash);
    if (unread.size > 0) {
      const reading = { ...readingFor(this.context, this.context.settings()), ms: READING_MS };
      const { texts, isWhole } = await textsOf(this.context.ocr, [...unread.values()], reading, signal);
      if (!isWhole) return undefined;
      for (const [at, hash] of [...unread.keys()].entries()) this.readings.set(hash, texts[at] ?? "");
    }
    const textOf = (picture: CellPicture): string =>
      (this.readings.get(hashOf(picture)) ?? "") + (runsOffRight(picture) ? "…" : "");
    return new Map([...pictures].map(([id, picture]) => [id, textOf(picture)]));
  }

  /** Of the cells that show in their full height, and from their left edge on. */
  private async pictures(table: NodeId, cells: Node[], signal: AbortSignal): Promise<Map<NodeId, CellPicture>> {
    const pictures = new Map<NodeId, CellPicture>();
    const window = this.context.watcher().window(this.window);
    const [header] = this.told.get(table)?.children ?? [];
    if (!window || !header || cells.length === 0 || this.told.get(table)?.hidden) return pictures;
    const ids = [table, header, ...cells.map(({ id }) => id)];
    const [whole, head, ...places] = await this.backend.accessibility.locate(window, ids, signal);
    if (!whole) return pictures;
    const bitmap = await this.backend.capture.window(this.window, signal);
    const top = head ? head.rect.y + head.rect.height : whole.rect.y;
    const body = intersect({ ...whole.rect, y: top, height: whole.rect.y + whole.rect.height - top }, bitmap.rect);
    for (const [at, { id }] of cells.entries()) {
      const rect = places[at]?.rect;
      const seen = rect && body && intersect(rect, body);
      if (seen && seen.height === rect.height && seen.x === rect.x) pictures.set(id, cellPicture(bitmap, seen));
    }
    return pictures;
  }
}
