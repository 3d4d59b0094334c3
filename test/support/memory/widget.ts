/** The parts that a window in memory is made of. */
import type { ElementAction, Point, Rect, Role } from "../../../streams/model.js";
import type { Button, Direction, Modifier, Node } from "../../../streams/ports.js";

export interface PointerEvent extends Point {
  type: "down" | "up" | "move";
  button?: Button;
  modifiers: Modifier[];
}

let widgets = 0;

export class Widget {
  readonly id = `n${++widgets}`;
  /** In the pixels of its window. */
  rect: Rect;
  children: Widget[] = [];
  actions: ElementAction[] = [];
  value?: string;
  hidden = false;
  disabled = false;
  checked = false;
  selected = false;
  focusable = false;
  /** What else its node says. These states are added to those above. */
  told: Partial<Node> = {};
  /** What it is filled with in a picture, as 0xRRGGBB. */
  colour?: number;
  /** What a click does, and also `invoke`, `toggle` and `select`. */
  onClick?: () => void;
  /** What its operations do, where that is not what a click does. */
  onOperation?: (kind: ElementAction) => void;
  /** The event's place is in the widget's own pixels. */
  onPointer?: (event: PointerEvent) => void;
  onWheel?: (direction: Direction) => void;
  onSetValue?: (value: string) => void;
  /** Scrolls until this child is in view. */
  onReveal?: (child: Widget) => void;
  /** The focus has gone to another widget of its window. */
  onLeave?: () => void;

  constructor(
    readonly role: Role,
    public name: string,
    [x, y, width, height] = [0, 0, 0, 0],
  ) {
    this.rect = { x, y, width, height };
  }

  with(properties: Partial<this>): this {
    return Object.assign(this, properties);
  }

  /** The way from this widget to itself and to each one below it, parents first. */
  *paths(above: Widget[] = []): Generator<Widget[]> {
    const path = [...above, this];
    yield path;
    for (const child of this.children) yield* child.paths(path);
  }
}

export const button = (name: string, place: number[], onClick?: () => void) =>
  new Widget("button", name, place).with({ actions: ["invoke"], focusable: true, onClick });
