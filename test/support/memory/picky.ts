/** The picky program of test/fixtures/README.md, in memory. */
import type { Desktop } from "./desktop.js";
import { Field } from "./field.js";
import { Program } from "./program.js";
import { button } from "./widget.js";
import { Window } from "./window.js";

const LIMIT = 6;
const SUGGESTION = "yorktown";
/** It suggests after a pause, as GTK's own completion does. */
const SUGGEST_MS = 100;
const WIDTH = 400;

export class MemoryPicky extends Program {
  readonly window: Window;
  private readonly field = new Field("Field", [0, 0, WIDTH, 30]).with({
    onEdit: () => this.react(),
    onLeave: () => {
      this.committed = this.field.value;
    },
  });
  private readonly banner = button("Accept all", [0, 40, 0, 60], () => this.clicked.push("Accept all"));
  private habit = "plain";
  /** What the field held after the last change that it took. */
  private last = "";
  /** What was last typed, without a suggestion. Deleting the suggestion doesn't bring it back. */
  private typed: string | null = null;
  private clicked: string[] = [];
  private committed: string | null = null;

  protected readonly commands = {
    state: () => ({ text: this.field.value, clicked: this.clicked, committed: this.committed }),
    field: (habit, start, end, ...words) => {
      this.window.moveFocus(this.field);
      Object.assign(this, { habit, last: words.join(" "), typed: null, clicked: [], committed: null });
      this.field.maxLength = habit === "limit" ? LIMIT : 1000;
      this.field.put(this.last, Number(start), Number(end));
    },
    cover: (percent) => {
      this.banner.hidden = percent === "0";
      this.banner.rect.width = (WIDTH * Number(percent)) / 100;
    },
  };

  constructor(desktop: Desktop) {
    super(desktop, "picky");
    const save = button("Save", [0, 40, WIDTH, 60], () => this.clicked.push("Save"));
    const content = [this.field, save, this.banner.with({ hidden: true })];
    this.window = new Window(this, "Picky", { x: 700, y: 100, width: WIDTH, height: 100 }, content);
    desktop.activate(this.window);
  }

  private react() {
    const { field, habit } = this;
    const text = field.value;
    if (habit === "complete" && text && SUGGESTION.startsWith(text) && text !== this.typed) {
      this.later(SUGGEST_MS, () => field.value === text && field.put(SUGGESTION, text.length, SUGGESTION.length));
      this.typed = text;
      return;
    }
    const digits = text.replace(/\D/g, "");
    const dashes = digits.match(/.{1,3}/g)?.join("-") ?? "";
    this.last = { digits, dashes, upper: text.toUpperCase(), deaf: this.last }[habit] ?? text;
    this.typed = this.last;
    if (this.last !== text) field.put(this.last);
  }
}
