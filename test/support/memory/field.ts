/** A text field in memory, with a caret, a selection and the usual keys. */
import type { Key, Modifier } from "../../../streams/ports.js";
import { Widget } from "./widget.js";

export class Field extends Widget {
  override value = "";
  /** The selection's ends. Without a selection both are at the caret. */
  start = 0;
  end = 0;
  multiline = false;
  password = false;
  maxLength = Number.POSITIVE_INFINITY;
  /** Enter was pressed in a field of one line. */
  onEnter?: () => void;
  /** Its text has been changed by anything but `put`. */
  onEdit?: () => void;

  constructor(name: string, place: number[]) {
    super("textbox", name, place);
    this.actions = ["set_value"];
    this.focusable = true;
    this.onClick = () => this.put(this.value);
    this.onSetValue = (value) => {
      this.put(this.value, 0, this.value.length);
      this.insert(value);
    };
  }

  get selection() {
    return this.value.slice(this.start, this.end);
  }

  /** Sets the text and the selection, as the program itself would. */
  put(value: string, start = value.length, end = start) {
    Object.assign(this, { value, start, end });
  }

  /** Replaces the selection with as much of the text as there is room for. */
  insert(text: string) {
    const [before, after, was] = [this.value.slice(0, this.start), this.value.slice(this.end), this.value];
    const taken = text.slice(0, Math.max(0, this.maxLength - before.length - after.length));
    const changes = taken !== "" || before + after !== was;
    this.put(before + taken + after, before.length + taken.length);
    if (changes) this.onEdit?.();
  }

  /** `key` is a named key, or the character that the layout gives. */
  press(key: Key, modifiers: Modifier[], clipboard: { copy(text: string): void; paste(): string }) {
    const { value, start, end } = this;
    const [left, right] = [[...value.slice(Math.max(0, start - 2), start)].at(-1), [...value.slice(end, end + 2)][0]];
    const [back, forth] = start < end ? [start, end] : [start - (left?.length ?? 0), end + (right?.length ?? 0)];
    const goTo = (at: number) =>
      modifiers.includes("Shift") ? this.put(value, Math.min(at, start), Math.max(at, end)) : this.put(value, at);
    const erase = (from: number, to: number) => {
      this.put(value, from, to);
      this.insert("");
    };
    const moves = { Home: () => goTo(0), End: () => goTo(value.length) };
    const shortcuts = {
      ...moves,
      a: () => this.put(value, 0, value.length),
      c: () => this.password || clipboard.copy(this.selection),
      v: () => this.insert(clipboard.paste()),
    };
    const keys = {
      ...moves,
      Left: () => goTo(back),
      Right: () => goTo(forth),
      Backspace: () => erase(back, end),
      Delete: () => erase(start, forth),
      Space: () => this.insert(" "),
      Tab: () => this.insert("\t"),
      Enter: () => (this.multiline ? this.insert("\n") : this.onEnter?.()),
    };
    if (modifiers.includes("Alt") || modifiers.includes("Meta")) return;
    if (modifiers.includes("Control")) shortcuts[key]?.();
    else if ([...key].length === 1) this.insert(key);
    else keys[key]?.();
  }
}
