/** Where a cell may keep an old name, acting on it would hit another file. So the name is compared with the pixels first. */
import { DeskError } from "../../../streams/errors.js";
import { pathTo, type View } from "../../../streams/mirror/view.js";
import { quote } from "../../../streams/text.js";
import { sleep } from "../../../streams/wait.js";
import type { LookingCall } from "../call/call.js";
import type { Found } from "../windows/look.js";
import { readFormats } from "./formats.js";

/** A longer name may be drawn with its middle or its end left out. */
const COMPARED_CHARS = 14;
const READING_MS = 12_000;
/** A row that has been scrolled into view is drawn within this time. */
const DRAWING_MS = 200;

/** Without what OCR often takes one for the other. */
const plain = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/[il]/g, "1")
    .replace(/o/g, "0");

/** The fewest letters to add, drop or swap until `name` is a part of `text`. */
function editsToFind(name: string, text: string): number {
  let above = Array<number>(text.length + 1).fill(0);
  for (const [down, letter] of name.split("").entries()) {
    const row = [down + 1];
    for (let at = 0; at < text.length; at++)
      row.push(Math.min((above[at] ?? 0) + Number(letter !== text[at]), (above[at + 1] ?? 0) + 1, (row[at] ?? 0) + 1));
    above = row;
  }
  return Math.min(...above);
}

/** OCR may misread a letter, so a reading belies a name only if it is far from that, or is the name of another row. */
export function belies(drawn: string, name: string, others: string[]): boolean {
  const [text, own] = [plain(drawn), plain(name)];
  if (text === "" || /[^\p{sc=Latn}\p{N}]/u.test(own) || text.includes(own)) return false;
  const isOther = (other: string): boolean => other.length >= own.length - 1 && text.includes(other);
  const start = own.slice(0, COMPARED_CHARS);
  return others.map(plain).some(isOther) || editsToFind(start, text) > Math.max(1, start.length / 4);
}

/** A row may be half hidden under the headers. Rows go stale together, so the rows above and below it are heard too. */
export async function guardDrawnName(call: LookingCall, { mirror, view }: Found): Promise<void> {
  const cells = (mirror.view && pathTo(mirror.view, view.ref)?.at(-2)?.children) ?? [];
  const columns = cells.filter(({ role }) => role === "columnheader").length || 1;
  const at = cells.findIndex(({ ref }) => ref === view.ref);
  const near = [cells[at - columns], cells[at + columns]].flatMap((cell) => (cell?.role === "cell" ? cell : []));
  if (view.states.includes("offscreen")) {
    const { accessibility } = call.desktop.backend;
    await accessibility.perform(mirror.window.id, view.id, { kind: "scroll_into_view" }, call.signal);
    await sleep(DRAWING_MS, call.core.clock, call.signal);
  }
  const drawn = await readFormats(
    call,
    mirror,
    [view, ...near].map((cell) => ({ ...cell, value: undefined })),
    READING_MS,
  );
  const names = cells.map(({ name }) => name);
  const isBelied = ({ id, name }: View): boolean => belies(drawn.get(id) ?? "", name, names);
  if (drawn.has(view.id) && !isBelied(view)) return;
  const read = near.filter(({ id }) => drawn.has(id));
  if (read.length > 0 ? !read.some(isBelied) : !isBelied(view)) return;
  const { id, name } = isBelied(view) ? view : (read.find(isBelied) as View);
  const message = `The row ${quote(name)} shows ${quote(drawn.get(id) ?? "")}: the program has sorted its rows, and kept their old names. Switch to its icon view and back, which renews them.`;
  throw new DeskError("stale", message, { delivered: "no" });
}
