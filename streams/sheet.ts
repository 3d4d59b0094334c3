/** How a spreadsheet names its cells, and what it may draw otherwise than it tells. */

/** Gives a column's letters: A for 0, and AA for 26. */
export function columnName(column: number): string {
  return column < 0 ? "" : columnName(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));
}

/** Whether a cell's text is a number, a share, a date or a time, as an input line would show it. */
export function isNumeric(text: string): boolean {
  return /^-?\d[\d.,:/ E+-]*(%|[AP]M)?$/.test(text);
}
