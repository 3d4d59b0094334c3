/** A window in memory. It hands the pointer and the keys to its widgets, as a toolkit does. */
import { contains } from "../../../streams/geometry.js";
import type { Point, Rect } from "../../../streams/model.js";
import type { Direction, Key, Modifier, WindowInfo } from "../../../streams/ports.js";
import { Field } from "./field.js";
import type { Program } from "./program.js";
import { type PointerEvent, Widget } from "./widget.js";

let windows = 1000;

export class Window {
  readonly id = `${++windows}`;
  readonly root: Widget;
  focus?: Widget;
  /** Without one it is a normal window, or with an owner a dialog. */
  kind?: WindowInfo["kind"];
  notification?: true;
  wayland?: WindowInfo["wayland"];
  minimized = false;
  /** Its place from before it was maximized. */
  restored?: Rect;
  hidden = false;
  /** It has been told that it has the focus, though it has not. */
  attended = false;
  onKey?: (key: Key, modifiers: Modifier[]) => void;
  /** The widget on which a button went down. It gets the pointer's events until that comes up. */
  private pressed?: Widget;

  /** A window with an owner is a modal dialog. */
  constructor(
    readonly program: Program,
    title: string,
    public rect: Rect,
    children: Widget[],
    readonly owner?: Window,
  ) {
    this.root = new Widget(owner ? "dialog" : "window", title, [0, 0, rect.width, rect.height]).with({ children });
  }

  get info(): WindowInfo {
    const { id, program, rect, owner, minimized } = this;
    return {
      id,
      title: this.root.name,
      app: program.app,
      pid: program.pid,
      className: program.app,
      rect: { ...rect },
      client: { ...rect },
      kind: this.kind ?? (owner ? "dialog" : "normal"),
      ...(this.notification && { notification: true }),
      ...(this.wayland && { wayland: this.wayland }),
      ...(owner && { owner: owner.id }),
      modal: owner !== undefined,
      minimized,
      maximized: this.restored !== undefined,
    };
  }

  onScreen({ rect }: Widget): Rect {
    return { ...rect, x: this.rect.x + rect.x, y: this.rect.y + rect.y };
  }

  /** The innermost widget at a point of the screen, then its ancestors. A later widget lies over an earlier one. */
  widgetsAt(point: Point): Widget[] {
    const isThere = (widget: Widget) => !widget.hidden && contains(this.onScreen(widget), point);
    const found: Widget[] = [];
    for (let at = [this.root].find(isThere); at; at = at.children.findLast(isThere)) found.unshift(at);
    return found;
  }

  moveFocus(to: Widget) {
    if (this.focus !== to) this.focus?.onLeave?.();
    this.focus = to;
  }

  /** The event's place is on the screen. */
  point(event: PointerEvent) {
    const [under] = this.widgetsAt(event);
    const widget = this.pressed ?? under;
    if (!widget || widget.disabled) return;
    const { x, y } = this.onScreen(widget);
    widget.onPointer?.({ ...event, x: event.x - x, y: event.y - y });
    if (event.type === "move") return;
    this.pressed = event.type === "down" ? widget : undefined;
    if (event.type === "down" && widget.focusable) this.moveFocus(widget);
    if (event.type === "up" && event.button === "left" && widget === under) widget.onClick?.();
  }

  wheel(at: Point, direction: Direction) {
    this.widgetsAt(at)
      .find(({ onWheel }) => onWheel)
      ?.onWheel?.(direction);
  }

  /** Types characters as they are, whatever the layout. */
  type(text: string) {
    for (const character of text) this.press({ "\n": "Enter", "\t": "Tab" }[character] ?? character, []);
  }

  press(pressed: Key, modifiers: Modifier[]) {
    const key = modifiers.includes("Shift") && pressed.length === 1 ? pressed.toUpperCase() : pressed;
    const { focus } = this;
    this.onKey?.(key, modifiers);
    if (key === "Tab" && !(focus instanceof Field && focus.multiline)) this.tab(modifiers.includes("Shift") ? -1 : 1);
    else if (focus instanceof Field) focus.press(key, modifiers, this.program.desktop.clipboard);
    else if (key === "Space" || key === "Enter") focus?.onClick?.();
  }

  private tab(step: number) {
    const stops = [...this.root.paths()]
      .map((path) => path.at(-1))
      .filter(({ focusable, hidden, disabled }) => focusable && !hidden && !disabled);
    if (stops.length > 0) this.moveFocus(stops.at((stops.indexOf(this.focus) + step) % stops.length));
  }
}
