/** controlCommand's commands. Items count from 0; lines, columns and tabs from 1. */

import { DeskError } from "../../../../../streams/errors.js";
import type { Alteration, Question } from "../../../../../streams/ports/controls.js";
import { quote } from "../../../../../streams/text.js";
import { nameAmong } from "../values.js";
import type { Control } from "./driver.js";

export interface CommandSubject {
  control: Control;
  extra: string;
  ask(question: Question): Promise<string | number>;
}

/** One either tells something, or names a change. */
type Command =
  | { tell(subject: CommandSubject): Promise<string | number> }
  | { change(subject: CommandSubject): Promise<Alteration> };

function wholeNumber(extra: string, least: number): number {
  if (/^\s*(\d{1,9}|0x[\da-f]{1,7})\s*$/i.test(extra) && Number(extra) >= least) return Number(extra);
  throw new DeskError("invalid", `This command takes a number from ${least} on as extra.`);
}

async function itemAt({ extra, ask }: CommandSubject): Promise<number> {
  const index = wholeNumber(extra, 0);
  const count = Number(await ask({ kind: "count" }));
  if (index < count) return index;
  throw new DeskError("not_found", `There is no item ${index} among ${count}, which count from 0.`);
}

/** The whole text first, since the lists' own search takes `Item 1` for the start of `Item 10`. */
async function itemNamed({ extra: text, ask }: CommandSubject): Promise<number> {
  for (const exact of [true, false]) {
    const index = Number(await ask({ kind: "find", text, exact }));
    if (index >= 0) return index;
  }
  throw new DeskError("not_found", `No item starts with ${quote(text)}.`);
}

const telling = (kind: "checked" | "count" | "choice" | "lines" | "selection"): Command => ({
  tell: ({ ask }) => ask({ kind }),
});
const fromOne = (kind: "line" | "column" | "tab"): Command => ({
  tell: async ({ ask }) => Number(await ask({ kind })) + 1,
});
const switching = (kind: "check" | "drop_down", on: boolean): Command => ({ change: async () => ({ kind, on }) });
const turningTab = (by: number): Command => ({
  async change({ ask }) {
    const [current, count] = [Number(await ask({ kind: "tab" })), Number(await ask({ kind: "tabs" }))];
    return { kind: "select_tab", index: Math.max(0, Math.min(count - 1, current + by)) };
  },
});

export const COMMANDS: Record<string, Command> = {
  IsVisible: { tell: async ({ control }) => Number(control.visible) },
  IsEnabled: { tell: async ({ control }) => Number(control.enabled) },
  ShowDropDown: switching("drop_down", true),
  HideDropDown: switching("drop_down", false),
  AddString: { change: async ({ extra }) => ({ kind: "add_item", text: extra }) },
  DelString: { change: async (subject) => ({ kind: "delete_item", index: await itemAt(subject) }) },
  FindString: { tell: ({ ask, extra }) => ask({ kind: "find", text: extra, exact: true }) },
  GetCount: telling("count"),
  SetCurrentSelection: { change: async (subject) => ({ kind: "select_item", index: await itemAt(subject) }) },
  SelectString: { change: async (subject) => ({ kind: "select_item", index: await itemNamed(subject) }) },
  GetCurrentSelection: telling("choice"),
  IsChecked: telling("checked"),
  Check: switching("check", true),
  UnCheck: switching("check", false),
  GetCurrentLine: fromOne("line"),
  GetCurrentCol: fromOne("column"),
  GetLineCount: telling("lines"),
  GetLine: { tell: ({ ask, extra }) => ask({ kind: "line_text", index: wholeNumber(extra, 1) - 1 }) },
  GetSelected: telling("selection"),
  EditPaste: { change: async ({ extra }) => ({ kind: "insert_text", text: extra }) },
  CurrentTab: fromOne("tab"),
  TabRight: turningTab(1),
  TabLeft: turningTab(-1),
  SendCommandID: { change: async ({ extra }) => ({ kind: "command", number: wholeNumber(extra, 0) }) },
};

export function commandNamed(given: string): Command {
  return COMMANDS[nameAmong(Object.keys(COMMANDS), given, "command")] as Command;
}
