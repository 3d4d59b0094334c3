/**
 * A table whose cells may keep their names when its rows are sorted anew. The first text of each row in view is compared
 * with the pixels. Once they have belied the table, each row gets the texts of the row that it shows, and a row that has
 * not been seen since gets none.
 */
import type { Node, NodeId } from "../../../streams/ports.js";
import { Recent } from "../../../streams/recent.js";
import { isFarFrom, isLatin, nameRead } from "./likeness.js";

/** So many rows are remembered, to give a row that has moved its exact texts. */
const MAX_KNOWN = 500;
const MAX_WITNESSES = 3;

const MOVED =
  "a table has sorted its rows without telling, so only those in view are known, by their pixels. Use scroll, or have the program list them anew, as it does for another view";
const UNSEEN = "a table may have kept old names, and its pixels can't be read now. Bring its window to the front";
const FOREIGN = 'a table may have kept old names, which OCR can\'t check in this script. The person can set "ocr_lang"';

/** The innermost cells of a row, as the application tells them. */
export type Row = Node[];

/** What these cells show. One that is not in plain view is left out. Undefined if the pixels can't be read. */
export type CellReader = (cells: Node[]) => Promise<Map<NodeId, string> | undefined>;

interface SeenRow {
  row: Row;
  /** The name that the row tells, and what OCR has read in its place. */
  own: string;
  reading: string;
  /** The known name that the reading stands for. */
  name?: string;
}

export interface TableVerdict {
  /** By the id of its first cell, the texts of each row that was seen. Undefined while the table is believed. */
  shown?: Map<NodeId, string[]>;
  /** What is not known of the table, and the cure. */
  lack?: string;
  /** Some cells that were caught with an old name. Once all of them have gone, the table has been made anew. */
  witnesses: NodeId[];
}

const idOf = (row: Row): NodeId => row[0]?.id ?? "";
const textsOf = (row: Row): string[] => row.map(({ name }) => name);
const sameTexts = (one: string[] | undefined, other: string[] | undefined): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

export class DrawnTable {
  verdict: TableVerdict = { witnesses: [] };
  private readonly known = new Recent<string, string[]>(MAX_KNOWN);
  /** Each row's name at the last verdict. */
  private names = new Map<NodeId, string>();

  /** A huge table has `more` rows than these. OCR that reads `anyScript` is tried on every name. */
  async judge(
    rows: Row[],
    look: CellReader,
    { more, anyScript }: Record<"more" | "anyScript", boolean>,
  ): Promise<TableVerdict> {
    const key = keyOf(rows);
    const ownOf = (row: Row): string => row[key]?.name ?? "";
    for (const row of rows) this.known.set(ownOf(row), textsOf(row));
    const readings = await look(rows.flatMap((row) => row[key] ?? []));
    if (!readings) return { ...this.verdict, lack: UNSEEN };
    const inView = rows.flatMap((row): SeenRow[] => {
      const [own, reading] = [ownOf(row), readings.get(row[key]?.id ?? "")];
      return reading ? [{ row, own, reading, name: nameRead(reading, own, this.known.keys()) }] : [];
    });
    // No two rows show the same name, so the one that has to borrow it was misread.
    const taken = new Set(inView.filter(({ own, name }) => name === own).map(({ own }) => own));
    for (const each of inView.filter(({ own, name = own }) => name !== own && taken.has(name)))
      each.name = this.verdict.shown ? undefined : each.own;
    const legible = inView.filter(({ own, name }) => name !== undefined || anyScript || isLatin(own));

    // A renamed item moves, and only its new place is told. Out of view, nothing else shows which rows have moved along.
    const isRenamed = (row: Row): boolean => (this.names.get(idOf(row)) ?? ownOf(row)) !== ownOf(row);
    const renamed = rows.filter((row) => isRenamed(row) && !inView.some((each) => each.row === row));
    const witnesses = [
      ...this.verdict.witnesses,
      ...[...belying(legible, new Set(rows.map(ownOf))), ...renamed].map((row) => row[key]?.id ?? ""),
    ].slice(0, MAX_WITNESSES);
    if (witnesses.length === 0) return { witnesses, lack: inView.length > 2 * legible.length ? FOREIGN : undefined };

    const seen = await this.textsShown(legible, rows, look);
    const earlier = this.verdict.shown ?? new Map<NodeId, string[]>();
    const hasMoved = [...seen].some(([id, texts]) => earlier.has(id) && earlier.get(id)?.[key] !== texts[key]);
    const isInPlace = !hasMoved && !rows.some(isRenamed);
    const stays = (row: Row): boolean => isInPlace && earlier.has(idOf(row));
    const kept = rows.filter(stays).map((row) => [idOf(row), earlier.get(idOf(row)) ?? []] as const);
    const shown = new Map([...kept, ...seen]);
    return { witnesses, shown, lack: more || shown.size < rows.length ? MOVED : undefined };
  }

  /** Whether the verdict would give any row other texts than it has now. */
  isNews({ shown }: TableVerdict, rows: Row[]): boolean {
    const { shown: before } = this.verdict;
    return !!shown && (!before || rows.some((row) => !sameTexts(before.get(idOf(row)), shown.get(idOf(row)))));
  }

  accept(verdict: TableVerdict, rows: Row[]): void {
    const key = keyOf(rows);
    this.verdict = verdict;
    this.names = new Map(rows.map((row) => [idOf(row), row[key]?.name ?? ""]));
  }

  /** The names of the cells that show something else than they tell. */
  corrections(rows: Row[]): [NodeId, string][] {
    const { shown } = this.verdict;
    return (shown ? rows : []).flatMap((row) =>
      row.flatMap(({ id, name }, at): [NodeId, string][] => {
        const text = shown?.get(idOf(row))?.[at] ?? "";
        return text === name ? [] : [[id, text]];
      }),
    );
  }

  /** A row whose name is not known has all its cells read. */
  private async textsShown(sightings: SeenRow[], rows: Row[], look: CellReader): Promise<Map<NodeId, string[]>> {
    const hasText = (_: Node, column: number): boolean => rows.some((row) => row[column]?.name);
    const unknown = sightings.filter(({ name }) => name === undefined);
    const readings = await look(unknown.flatMap(({ row }) => row.filter(hasText)));
    const textsIn = ({ row, own, name }: SeenRow): string[] | undefined => {
      if (name === undefined) return row.map(({ id }) => readings?.get(id) ?? "");
      return name === own ? textsOf(row) : this.known.get(name);
    };
    return new Map(sightings.map((each) => [idOf(each.row), textsIn(each) ?? []]));
  }
}

/** The first column that has any text. */
function keyOf(rows: Row[]): number {
  return rows[0]?.findIndex((_, column) => rows.some((row) => row[column]?.name)) ?? -1;
}

/** The rows that show another name than they tell, unless a misreading would explain them. */
function belying(sightings: SeenRow[], told: Set<string>): Row[] {
  const odd = sightings.filter(({ own, name }) => name !== own);
  const plain = odd.filter(({ own, name, reading }) => name !== undefined || isFarFrom(reading, own));
  // The new place of a renamed item was another's, whose name no row tells any more.
  const showsLostName = odd.some(({ name, own, reading }) => name && !told.has(name) && isFarFrom(reading, own));
  const isMost = odd.length > Math.max(1, sightings.length / 2);
  return plain.length > 1 || showsLostName || isMost ? odd.map(({ row }) => row) : [];
}
