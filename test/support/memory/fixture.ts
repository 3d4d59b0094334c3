/** The fixture application of test/fixtures/README.md, in memory. */
import type { FixtureState } from "../fixture.js";
import type { Desktop } from "./desktop.js";
import { Field } from "./field.js";
import { Program } from "./program.js";
import { button, Widget } from "./widget.js";
import { Window } from "./window.js";

const ROW_PX = 25;
const KEPT_EVENTS = 1000;
const BUTTONS = { left: 1, middle: 2, right: 3 };

/** A column of rows, of which those from `top` on are in view. */
class Scroller extends Widget {
  top = 0;
  override onWheel = (direction) => this.scrollTo(this.top + ({ up: -1, down: 1 }[direction] ?? 0));
  override onReveal = (row: Widget) => this.scrollTo(this.rows.indexOf(row));

  private get rows() {
    return this.children.filter(({ hidden }) => !hidden);
  }

  scrollTo(top = this.top) {
    const { rows, rect } = this;
    this.top = Math.max(0, Math.min(top, rows.length - rect.height / ROW_PX));
    for (const [at, row] of rows.entries()) {
      row.rect = { ...rect, y: rect.y + (at - this.top) * ROW_PX, height: ROW_PX };
    }
  }
}

/** Gives a list or a combo box its rows, of which one at most is selected. */
function fillWithChoices(parent: Widget, names: string[], hidden = false) {
  parent.children = names.map((name) => {
    const onClick = () => {
      for (const row of parent.children) row.selected = row.name === name;
      if (parent.role === "combobox") parent.value = name;
    };
    return new Widget("listitem", name).with({ actions: ["select"], hidden, onClick });
  });
}

export class MemoryFixture extends Program {
  readonly window: Window;
  readonly name = new Field("Name", [100, 10, 250, 30]).with({ onEnter: () => this.record.submits++ });
  readonly password = new Field("Password", [100, 50, 250, 30]).with({ password: true });
  readonly notes = new Field("Notes", [10, 90, 340, 80]).with({ multiline: true });
  readonly agree = new Widget("checkbox", "Agree", [10, 180, 100, 30]).with({
    actions: ["toggle"],
    focusable: true,
    onClick: () => this.agree.with({ checked: !this.agree.checked }),
  });
  readonly colour = new Widget("combobox", "Colour", [120, 180, 100, 30]).with({ focusable: true });
  readonly volume = new Widget("slider", "Volume", [230, 180, 120, 30]).with({
    actions: ["set_value"],
    focusable: true,
    onSetValue: (value) => this.volume.with({ value: `${Math.max(0, Math.min(100, Number(value)))}` }),
  });
  readonly count = button("Count", [10, 220, 100, 30], () => {
    this.status.name = `Counted ${++this.record.count}`;
  });
  readonly locked = button("Locked", [230, 220, 100, 30], () => this.record.clicked.push("Locked"));
  readonly status = new Widget("text", "Ready", [10, 260, 340, 20]);
  readonly items = new Scroller("list", "Items", [400, 10, 200, 6 * ROW_PX]);
  readonly canvas = new Widget("canvas", "Canvas", [10, 300, 300, 160]).with({
    colour: 0x2060c0,
    onPointer: ({ type, button, x, y, modifiers }) => {
      const [ctrl, shift] = [modifiers.includes("Control"), modifiers.includes("Shift")];
      this.record.pointer.push({ type, button: BUTTONS[button] ?? 0, x, y, ctrl, shift });
    },
  });
  private readonly dynamic = new Scroller("group", "Dynamic", [400, 200, 200, 10 * ROW_PX]);
  /** The buttons in `Dynamic`, by the ids that `add` gave them. */
  private readonly added = new Map<string, Widget>();
  private record: Pick<FixtureState, "count" | "submits" | "answer" | "clicked" | "pointer" | "keys">;
  private question?: Window;

  protected readonly commands = {
    state: () => this.describe(),
    reset: () => this.reset(),
    status: (...words) => void this.status.with({ name: words.join(" ") }),
    name: (...words) => this.name.put(words.join(" ")),
    secret: (...words) => this.password.put(words.join(" ")),
    dialog: () => this.ask(),
    add: (id, ...words) => this.add(id, words.join(" ")),
    remove: (id) => this.place(id),
    move: (id, index) => this.place(id, Number(index)),
    rename: (id, ...words) => void this.added.get(id).with({ name: words.join(" ") }),
    hide: (id) => this.setHidden(id, true),
    show: (id) => this.setHidden(id, false),
    fill: (count) => {
      for (let id = 0; id < Number(count); id++) this.add(`${id}`, `Button ${id}`);
    },
  };

  constructor(desktop: Desktop, title = "Fixture", app = "fixture") {
    super(desktop, app);
    this.window = new Window(this, title, { x: 40, y: 40, width: 620, height: 480 }, [
      new Widget("text", "Name", [10, 10, 80, 30]),
      this.name,
      new Widget("text", "Password", [10, 50, 80, 30]),
      ...[this.password, this.notes, this.agree, this.colour, this.volume, this.count],
      button("Open dialog", [120, 220, 100, 30], () => this.ask()),
      ...[this.locked, this.status, this.items, this.canvas, this.dynamic],
    ]);
    this.window.onKey = (key, modifiers) => {
      const [ctrl, alt, shift] = (["Control", "Alt", "Shift"] as const).map((each) => modifiers.includes(each));
      this.record.keys.push({ key, ctrl, alt, shift });
    };
    fillWithChoices(this.colour, ["Red", "Green", "Blue"], true);
    fillWithChoices(
      this.items,
      Array.from({ length: 100 }, (_, at) => `Item ${at + 1}`),
    );
    this.reset();
    desktop.activate(this.window);
  }

  private describe(): FixtureState {
    return {
      ...this.record,
      pointer: this.record.pointer.slice(-KEPT_EVENTS),
      keys: this.record.keys.slice(-KEPT_EVENTS),
      name: this.name.value,
      password: this.password.value,
      notes: this.notes.value,
      agree: this.agree.checked,
      colour: this.colour.value,
      volume: Number(this.volume.value),
      dialog: this.desktop.windows.includes(this.question),
      item: this.items.children.find(({ selected }) => selected)?.name ?? null,
      scroll: this.items.top * ROW_PX,
    };
  }

  private reset() {
    this.record = { count: 0, submits: 0, answer: null, clicked: [], pointer: [], keys: [] };
    for (const field of [this.name, this.password, this.notes]) field.put("");
    for (const item of this.items.children) item.selected = false;
    this.items.scrollTo(0);
    this.colour.children[0].onClick();
    this.agree.checked = false;
    this.locked.disabled = true;
    this.volume.value = "20";
    this.status.name = "Ready";
    this.dynamic.children = [];
    this.added.clear();
    this.window.focus = this.name;
    if (this.question) this.desktop.close(this.question);
  }

  private ask() {
    const answering = (answer: "ok" | "cancel") => () => {
      this.record.answer = answer;
      this.desktop.close(this.question);
    };
    const content = [
      new Widget("text", "Proceed with the test?", [10, 10, 220, 30]),
      button("OK", [10, 60, 100, 30], answering("ok")),
      button("Cancel", [130, 60, 100, 30], answering("cancel")),
    ];
    const { x, y } = this.window.rect;
    const rect = { x: x + 200, y: y + 150, width: 240, height: 100 };
    this.question = new Window(this, "Question", rect, content, this.window);
    this.question.focus = content[1];
    this.desktop.activate(this.question);
  }

  private add(id: string, name: string) {
    this.added.set(
      id,
      button(name, undefined, () => this.record.clicked.push(id)),
    );
    this.place(id, this.dynamic.children.length);
  }

  /** Puts a button at this place in `Dynamic`, or without one takes it out. */
  private place(id: string, index?: number) {
    const widget = this.added.get(id);
    const others = this.dynamic.children.filter((each) => each !== widget);
    this.dynamic.children = index === undefined ? others : others.toSpliced(index, 0, widget);
    this.dynamic.scrollTo();
  }

  private setHidden(id: string, hidden: boolean) {
    this.added.get(id).hidden = hidden;
    this.dynamic.scrollTo();
  }
}
