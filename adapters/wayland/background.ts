/** Wayland has no messages to a window, but Xwayland's windows take X11's. */

import { DeskError } from "../../streams/errors.js";
import type { Background, Pointing } from "../../streams/ports/background.js";
import type { WaylandSession } from "./session.js";

export function createBackground({ lister, x11 }: WaylandSession): Background {
  const of = async (window: string): Promise<Background> => {
    if (x11 && (await lister.find(window)).isX) return x11.background;
    throw new DeskError("unsupported", "A Wayland window takes no background input.", { delivered: "no" });
  };
  const inX = async <Input extends Pointing>(window: string, input: Input): Promise<Input> => {
    const { density = 1 } = (await lister.find(window)).info;
    return { ...input, at: { x: input.at.x * density, y: input.at.y * density } };
  };
  return {
    toolkit: async (window, signal) => (await of(window)).toolkit(window, signal),
    attend: async (window, on, signal) => (await of(window)).attend(window, on, signal),
    button: async (to, click, signal) => (await of(to.window)).button(to, await inX(to.window, click), signal),
    wheel: async (to, turn, signal) => (await of(to.window)).wheel(to, await inX(to.window, turn), signal),
    key: async (to, stroke, signal) => (await of(to.window)).key(to, stroke, signal),
    text: async (to, text, signal) => (await of(to.window)).text(to, text, signal),
  };
}
