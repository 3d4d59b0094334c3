/** `type` into a spreadsheet: one value, a block of them, or one for all the cells of a range. */
import { DeskError } from "../../../streams/errors.js";
import { type Area, addressOf, areaName, isCutFormula, isOneCell } from "../../../streams/sheet.js";
import { quote } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import { takeFocus } from "../input/focus.js";
import { tap } from "../input/keys.js";
import type { Action } from "../pipeline/action.js";
import { byInput } from "../pipeline/background.js";
import type { Delivery } from "../pipeline/delivery.js";
import type { Plan, Verification } from "../pipeline/plan.js";
import { type Cells, readCells } from "../query/address.js";
import { plural } from "../render/lines.js";
import { keyPen, refuseKeys } from "../typing/pens.js";
import type { Typing } from "../typing/typist.js";
import { cellInView, goTo } from "./name-box.js";
import { awaited, OUTCOME_WAIT_MS } from "./widget.js";

/** So many cells that differ from what was typed are named. */
const MAX_NAMED = 3;

/** A cell that is read back: what was typed for it, and what it held before and holds now. */
interface Entry {
  address: string;
  typed: string;
  was: string;
  now: string;
}

/** A sheet writes a formula in its own case and spacing, and a number in its own way. */
function isSame(typed: string, held: string): boolean {
  const plain = (text: string): string => text.replace(/\s/g, "").replaceAll(";", ",").toUpperCase();
  if (isCutFormula(held)) return plain(typed).startsWith(plain(held.slice(0, -1)));
  if (typed.startsWith("=")) return plain(typed) === plain(held);
  return typed.replace(/^'/, "") === held || typed === held || (held !== "" && Number(typed) === Number(held));
}

async function entriesOf(call: LookingCall, { sheet, area }: Cells): Promise<string[][]> {
  const rows: string[][] = [];
  for (let { row } = area.first; row <= area.last.row; row = area.first.row + rows.length) {
    const grid = await readCells(call, { sheet, area: { ...area, first: { ...area.first, row } } }, "entry");
    if (grid.hidden?.rows.length || grid.hidden?.columns.length) {
      const message = `${areaName(area)} has hidden rows or columns, which typing would skip. Show them, or type the parts apart.`;
      throw new DeskError("invalid", message);
    }
    rows.push(...grid.rows);
  }
  return rows;
}

function blockAt(area: Area, values: string[][]): Area {
  const { first } = area;
  const last = {
    row: first.row + values.length - 1,
    column: first.column + Math.max(...values.map((row) => row.length)) - 1,
  };
  if (isOneCell(area) || (last.row <= area.last.row && last.column <= area.last.column)) return { first, last };
  const message = `The text fills ${areaName({ first, last })}, which is more than ${areaName(area)}. Pass the first cell alone as target.`;
  throw new DeskError("invalid", message);
}

export async function planFill(action: Action, cells: Cells, args: Typing, named: boolean): Promise<Plan> {
  const { sheet, area } = cells;
  const { window, tree } = sheet.mirror;
  const given = args.text.replace(/\r\n?/g, "\n");
  const text = given.replace(/\n$/, "");
  const values = text.split("\n").map((line) => line.split("\t"));
  const isBlock = /[\n\t]/.test(text);
  const fillsAll = !isBlock && !isOneCell(area);
  const empties = text === "" && !!args.clear;
  const commits = isBlock || fillsAll || empties || !!args.submit || !!args.clear || given !== text;
  const block = blockAt(area, values);
  refuseKeys({ text });
  const read = (): Promise<string[][]> => entriesOf(action, { sheet, area: block });
  const before = await read();
  // Of a range that is filled with one value, the last cell is read too.
  const readLast = async (): Promise<string> =>
    (await readCells(action, { sheet, area: { first: area.last, last: area.last } }, "entry")).rows[0]?.[0] ?? "";

  const fill = async (delivery: Delivery): Promise<void> => {
    const start = fillsAll ? cells : { sheet, area: { first: area.first, last: area.first } };
    const cell = cellInView(start);
    if (cell && !sheet.view.children.some(({ states }) => states.includes("selected") && !states.includes("focused")))
      await takeFocus(delivery, cell);
    else await goTo(delivery, start);
    if (empties) return tap(delivery, { modifiers: [], key: "Delete" });
    await keyPen(delivery, window).write({ text, inSheet: true });
    const fillsWith = tree?.node(sheet.view.id)?.sheet?.fillsWith ?? "Control";
    if (commits) await tap(delivery, { modifiers: fillsAll ? [fillsWith] : [], key: "Enter" });
  };
  const differing = async (): Promise<Entry[]> => {
    const now = await read();
    return values.flatMap((row, down) =>
      row.flatMap((typed, across) => {
        const address = addressOf({ row: area.first.row + down, column: area.first.column + across });
        const entry = { address, typed, was: before[down]?.[across] ?? "", now: now[down]?.[across] ?? "" };
        return (typed === "" && !empties) || isSame(typed, entry.now) ? [] : entry;
      }),
    );
  };
  let remark = commits ? "" : ", which is still being edited: Enter commits it";
  const listed = (entries: Entry[]): string =>
    entries
      .slice(0, MAX_NAMED)
      .map(({ address, now }) => `${address} holds ${quote(now, 60)}`)
      .join(", ") + (entries.length > MAX_NAMED ? `, and ${entries.length - MAX_NAMED} more differ` : "");
  const verify = async (): Promise<Verification> => {
    if (!commits) return "not_performed";
    const isLeft = ({ was, now }: Entry): boolean => was === now;
    const others = await awaited(action, differing, (all) => !all.some(isLeft), OUTCOME_WAIT_MS);
    const last = fillsAll ? await readLast() : undefined;
    const isLastLeft =
      last !== undefined && !(text.startsWith("=") ? last.startsWith("=") : last === (await read())[0]?.[0]);
    const left = [
      ...others.filter(isLeft),
      ...(isLastLeft ? [{ address: addressOf(area.last), typed: text, was: last, now: last }] : []),
    ];
    if (left.length > 0) {
      const message = `Not all cells have changed: ${listed(left)}. A dialog may have opened, or the sheet may be protected, or write the value so.`;
      throw new DeskError("unverified", message);
    }
    if (others.length > 0) remark = `; the sheet has written it otherwise: ${listed(others)}`;
    return others.length > 0 ? "not_performed" : "verified";
  };
  const where = areaName(fillsAll ? area : block);
  const what = fillsAll ? "one value" : plural(values.flat().filter(Boolean).length, "value");
  return {
    verb: "type",
    summary: () => (empties ? `emptied ${where}` : `typed ${what} into ${where}`) + remark,
    window,
    named,
    element: cellInView(cells)?.view ?? sheet.view,
    ...byInput(window, fillsAll || !cellInView(cells) ? ["key", "chord"] : ["key"], fill),
    verify,
  };
}
