/** Makes a step of a run of keys. Their text is kept only where the window has shown that it got them, and in the open. */

import { findView, focusIn, isSecret, pathTo, type View, walk } from "../../../streams/mirror/view.js";
import { sharedEnd, sharedStart } from "../../../streams/text.js";
import { everythingIn, type Sighted } from "../flows/marks.js";
import { aimedAt, atFocus, noteIn, type Setting, withoutText } from "../flows/noting.js";
import type { Noted } from "../flows/trail.js";
import { isTextField } from "../input/field.js";

/** So much of the text before the caret tells where that is. */
const ANCHOR_CHARS = 30;

export interface Typed {
  /** The window as it was at the first key. */
  setting: Setting;
  /** What the keys have written. */
  text: string;
  /** Other keys have had a part in it, such as arrows, a paste or a dead key. So only the field knows the result. */
  isEdited: boolean;
  /** The person has put the caret in place with the pointer. */
  followsClick: boolean;
}

function wordingIn(root: View): string {
  const parts: string[] = [];
  walk(root, ({ name, value = "" }) => void parts.push(name, value));
  return parts.join("\n");
}

/** Whether each word and number of the text has shown more often than before, as a calculator shows them one by one. */
function isEchoed(text: string, before: string, later: string[]): boolean {
  const isNew = (word: string): boolean => later.some((each) => each.split(word).length > before.split(word).length);
  return later.length > 0 && (text.match(/[\p{L}\p{N}]+/gu) ?? [text]).every(isNew);
}

/** What was taken out of a text and what was put in, with what stands before that. */
function editOf(before: string, after: string): { head: string; removed: string; added: string; atEnd: boolean } {
  let start = sharedStart(before, after);
  let end = sharedEnd(before.slice(start), after.slice(start));
  // Whole words are found again, where a few letters may be anywhere.
  if (start + end < before.length) {
    while (start > 0 && /\S/.test(before[start - 1] as string)) start--;
    while (end > 0 && /[\p{L}\p{N}]/u.test(before.at(-end) as string)) end--;
  }
  const middle = (text: string): string => text.slice(start, text.length - end);
  return { head: before.slice(0, start), removed: middle(before), added: middle(after), atEnd: end === 0 };
}

function intoField({ setting, text, isEdited, followsClick }: Typed, field: Sighted, values: string[]): Noted[] {
  const step = (args: object): Noted => aimedAt(noteIn(setting, { tool: "type", ...args }), field);
  const { value: before = "", multiline, length } = field.view;
  // Enter may have emptied the field since.
  const last = values.findLast((value) => value !== "" || text === "") ?? before;
  const isAsTyped = !isEdited && (last.includes(text) || text.startsWith(last) || multiline);
  if (!multiline) {
    const isAdded = before !== "" && last.length > text.length && last.includes(before);
    return [step({ text: isAsTyped && !isAdded ? text : last, clear: true })];
  }
  if (before === "" || length !== undefined || (!followsClick && !isEdited))
    return [step({ text: isEdited && before === "" ? last : text })];
  const { head, removed, added, atEnd } = editOf(before, last);
  const anchor = (head.trimEnd().split("\n").at(-1) ?? "").slice(-ANCHOR_CHARS).toWellFormed();
  const placing =
    removed !== ""
      ? { tool: "act", action: "select_text", value: removed }
      : atEnd || anchor === ""
        ? { tool: "press", keys: atEnd ? "Control+End" : "Control+Home" }
        : { tool: "act", action: "caret_after", value: anchor };
  return [step(placing), step({ text: added })];
}

/** `later` has the window's views since the first key. `echoes`: a terminal shows the text. Empty where it is left out. */
export function stepsOfTyping(typed: Typed, later: View[], echoes: boolean): Noted[] {
  const { setting, text } = typed;
  const plain = noteIn(setting, { tool: "type", text });
  const unseen = (noted: Noted): Noted[] => [
    { ...noted, step: { ...noted.step, text: undefined }, withheld: { from: "input", label: "text" } },
  ];
  const { content } = setting;
  if (!content || content.root.children.length === 0) return unseen(plain);
  const roots = [content.root, ...later];
  const focused = new Map(
    roots.flatMap((root) => [focusIn(root) ?? []].flat().map((view) => [view.ref, root] as const)).reverse(),
  );
  const candidates = [...focused].reverse().map(([ref, root]) => {
    const views = roots.flatMap((each) => findView(each, ref) ?? []);
    const known = pathTo(content.root, ref) ? content.root : root;
    const field = { mirror: content.mirror, root: known, view: views[0] as View };
    const values = views.map(({ value }) => value ?? "");
    return { field, values, hides: views.some(isSecret), hasChanged: values.some((value) => value !== values[0]) };
  });
  const fields = candidates.filter(
    ({ field, hides, hasChanged }) => isTextField(field.view) && !hides && (hasChanged || field.root !== content.root),
  );
  const shown = fields.find(({ values }) => text !== "" && values.some((value) => value.includes(text)));
  if (shown) return intoField(typed, shown.field, shown.values);
  const hidden = candidates.find(({ hides }) => hides);
  if (hidden) return [withoutText(plain, hidden.field)];
  // The focus may have been in a password field for too short a time to be seen there.
  const mayBeSecret = everythingIn(content).some(({ view }) => isSecret(view));
  const [field] = fields;
  if (field) return intoField({ ...typed, isEdited: typed.isEdited || mayBeSecret }, field.field, field.values);
  const focus = candidates[0]?.field.view;
  if (text === "") return [];
  if (focus?.role === "terminal") return echoes ? [atFocus(plain, setting)] : unseen(atFocus(plain, setting));
  const isField = !!focus && isTextField(focus) && !focus.states.includes("readonly");
  return !isField && isEchoed(text, wordingIn(content.root), later.map(wordingIn)) && !mayBeSecret
    ? [atFocus(plain, setting)]
    : unseen(atFocus(plain, setting));
}
