import { centre } from "../../../../../streams/geometry.js";
import type { Point, Rect } from "../../../../../streams/model.js";
import { postStrokes } from "../../../../engine/input/strokes.js";
import type { Delivery } from "../../../../engine/pipeline/delivery.js";
import { whyNoForeground } from "../../../../engine/pipeline/permission.js";
import { requesting } from "../define.js";
import { toSequence } from "../keystrokes.js";
import type { Driver } from "./driver.js";

export function pointIn(rect: Rect, { x, y }: Partial<Point>): Point {
  const middle = centre(rect);
  return { x: x === undefined ? middle.x : rect.x + x, y: y === undefined ? middle.y : rect.y + y };
}

export const native: Driver = {
  list: ({ desktop, signal }, window, details) => desktop.backend.controls.list(window.id, details, signal),
  ask: ({ desktop, signal }, { control }, question) => desktop.backend.controls.ask(control.id, question, signal),
  alter: async ({ desktop, signal }, { control }, alteration) =>
    requesting(alteration.kind, () => desktop.backend.controls.alter(control.id, alteration, signal)),
  async click(call, { window, control }, { button, count, offset }) {
    const to = { window: window.id, control: control.id };
    const click = { button, count, at: pointIn(control.rect, offset), modifiers: [] };
    const { background } = call.desktop.backend;
    const post = async (delivery: Delivery): Promise<void> => {
      // A control that is clicked takes the foreground, unless its window believes that it has it.
      if (whyNoForeground(call)) await background.attend(window.id, true, call.signal);
      await delivery.send(() => background.button(to, click, call.signal));
    };
    return { verb: "click", background: post };
  },
  async send(call, { window, control }, strokes) {
    const sequence = toSequence(call, strokes, []);
    return {
      verb: "send",
      background: (delivery) => postStrokes(delivery, sequence, { window: window.id, control: control?.id }),
    };
  },
};
