import { centre } from "../../../../../streams/geometry.js";
import type { Point, Rect } from "../../../../../streams/model.js";
import { whyNoForeground } from "../../../../engine/pipeline/guards.js";
import { send } from "../../../../engine/pipeline/stage.js";
import { postSteps, toSteps } from "../keystrokes.js";
import type { Driver } from "./driver.js";

export function pointIn(rect: Rect, { x, y }: Partial<Point>): Point {
  const middle = centre(rect);
  return { x: x === undefined ? middle.x : rect.x + x, y: y === undefined ? middle.y : rect.y + y };
}

export const native: Driver = {
  list: ({ desktop, signal }, window, details) => desktop.backend.controls.list(window.id, details, signal),
  ask: ({ desktop, signal }, { control }, question) => desktop.backend.controls.ask(control.id, question, signal),
  alter: async (stage, { control }, alteration) => ({
    verb: alteration.kind,
    pattern: () => send(stage, () => stage.desktop.backend.controls.alter(control.id, alteration, stage.signal)),
  }),
  async click(stage, { window, control }, { button, count, offset }) {
    const to = { window: window.id, control: control.id };
    const click = { button, count, at: pointIn(control.rect, offset), modifiers: [] };
    const { background } = stage.desktop.backend;
    const post = async (): Promise<void> => {
      // A control that is clicked takes the foreground, unless its window believes that it has it.
      if (whyNoForeground(stage)) await background.attend(window.id, true, stage.signal);
      await send(stage, () => background.button(to, click, stage.signal));
    };
    return { verb: "click", background: post };
  },
  async send(stage, { window, control }, strokes) {
    const steps = toSteps(stage, strokes, []);
    return { verb: "send", background: () => postSteps(stage, steps, { window: window.id, control: control?.id }) };
  },
};
