/** The rows of a CSV file, as spreadsheets save one. A cell is taken as its text, and never as a number or a date. */
import { type CsvError, type Info, parse } from "csv-parse/sync";
import { readText } from "../../../adapters/read-text.js";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { columnKey } from "../../engine/flows/template.js";

const FILE_BYTES = 16 * 2 ** 20;
const MAX_ROWS = 100_000;
/** The header is among the first so many rows, below any title. */
const HEADER_ROWS = 20;
const DELIMITERS = [",", ";", "\t", "|"];

export interface Row {
  /** The line of the file in which it ends. */
  line: number;
  cells: string[];
  inputs: Record<string, string>;
}

export interface Table {
  delimiter: string;
  header: string[];
  rows: Row[];
}

type Parsed = { record: string[]; info: Info }[];

const invalid = (message: string): DeskError => new DeskError("invalid", message);
const isFilled = (cell: string): boolean => cell.trim() !== "";

function recordsOf(text: string, delimiter: string, to?: number): Parsed {
  const lenient = { relax_column_count: true, relax_quotes: true, trim: true, skip_empty_lines: true };
  const records = parse(text, {
    delimiter,
    to,
    bom: true,
    info: true,
    record_delimiter: "\n",
    skip_records_with_error: to !== undefined,
    ...lenient,
  });
  return (records as unknown as Parsed).filter(({ record }) => record.some(isFilled));
}

/** The separator is the one by which a row has most of the inputs' names. */
function findHeader(text: string, names: string[]): { delimiter: string; at: number; header: string[] } | undefined {
  const keys = names.map(columnKey);
  const rated = DELIMITERS.flatMap((delimiter) =>
    recordsOf(text, delimiter, HEADER_ROWS).map(({ record: header }, at) => {
      const found = keys.filter((key) => header.some((cell) => columnKey(cell) === key)).length;
      return { delimiter, at, header, found };
    }),
  );
  return rated.sort((a, b) => b.found - a.found || a.at - b.at || b.header.length - a.header.length)[0];
}

/** `names` are the flow's inputs, and `needed` those that must have a column. Throws `invalid`, with the line. */
export function parseRows(given: string, file: string, names: string[], needed: string[]): Table {
  const text = given.replace(/\r\n?/g, "\n");
  const { delimiter = ",", at = 0, header = [] } = findHeader(text, names) ?? {};
  let records: Parsed;
  try {
    records = recordsOf(text, delimiter).slice(at + 1);
  } catch (error) {
    const { code, lines } = error as CsvError;
    if (code === undefined) throw error;
    throw invalid(
      `${file}, at or before line ${lines}: a quote is not closed, or text follows it. Write a quote inside a cell twice.`,
    );
  }
  const columns = names.map((name) =>
    header.flatMap((cell, index) => (columnKey(cell) === columnKey(name) ? index : [])),
  );
  const twice = names.find((_, index) => (columns[index]?.length ?? 0) > 1);
  if (twice) throw invalid(`${file} has two columns for ${quote(twice)}. Rename one.`);
  const lacking = (columns.flat().length > 0 ? needed : names).filter(
    (name) => columns[names.indexOf(name)]?.length === 0,
  );
  if (lacking.length > 0) {
    const has =
      header.length > 0
        ? `Its header has ${header
            .slice(0, 20)
            .map((cell) => quote(cell, 40))
            .join(", ")}`
        : "It is empty";
    throw invalid(
      `${file} has no column ${lacking.map((name) => quote(name)).join(", ")}. ${has}. Name each column as its input.`,
    );
  }
  if (records.length > MAX_ROWS)
    throw invalid(`${file} has ${records.length} rows, and one batch takes ${MAX_ROWS}. Split it.`);
  const width = header.findLastIndex(isFilled) + 1;
  const lastUsed = Math.max(...columns.flat());
  const rows = records.map(({ record: cells, info: { lines: line } }): Row => {
    const where = `${file}, line ${line}`;
    if (cells.slice(width).some(isFilled))
      throw invalid(`${where} has more cells than the header. Put a value that holds ${quote(delimiter)} in quotes.`);
    if (cells.length <= lastUsed)
      throw invalid(`${where} has fewer cells than the header. Complete the row, or remove it if it is a note.`);
    if (header.every((cell, index) => cell === cells[index])) throw invalid(`${where} repeats the header. Remove it.`);
    const inputs = names.flatMap((name, index) =>
      (columns[index] ?? []).map((column) => [name, cells[column] as string]),
    );
    return {
      line,
      cells: Array.from({ length: width }, (_, index) => cells[index] ?? ""),
      inputs: Object.fromEntries(inputs),
    };
  });
  return { delimiter, header: header.slice(0, width), rows };
}

export function readRows(file: string, names: string[], needed: string[]): Table {
  const text = readText(file, FILE_BYTES);
  if (text === undefined) throw new DeskError("not_found", `There is no file ${file}. Check its path.`);
  return parseRows(text, file, names, needed);
}
