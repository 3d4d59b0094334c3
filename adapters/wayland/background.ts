/** Wayland has no messages to a window, but Xwayland's windows take X11's. */

import type { Background, Pointing } from "../../streams/ports/background.js";
import { unsupported } from "./compositor.js";
import type { WaylandSession } from "./session.js";

function inX<Input extends Pointing>(input: Input, density: number): Input {
  return { ...input, at: { x: input.at.x * density, y: input.at.y * density } };
}

export function createBackground({ lister, x11 }: WaylandSession): Background {
  /** The port for that window, and how many of X's pixels make one of the screen's. */
  const find = async (window: string): Promise<[Background, number]> => {
    const entry = x11 && (await lister.find(window));
    if (x11 && entry?.isX) return [x11.background, entry.info.density ?? 1];
    throw unsupported("A Wayland window takes no background input.");
  };
  const of = async (window: string): Promise<Background> => (await find(window))[0];
  return {
    toolkit: async (window, signal) => (await of(window)).toolkit(window, signal),
    attend: async (window, on, signal) => (await of(window)).attend(window, on, signal),
    async button(to, click, signal) {
      const [port, density] = await find(to.window);
      return port.button(to, inX(click, density), signal);
    },
    async wheel(to, turn, signal) {
      const [port, density] = await find(to.window);
      return port.wheel(to, inX(turn, density), signal);
    },
    key: async (to, stroke, signal) => (await of(to.window)).key(to, stroke, signal),
    text: async (to, text, signal) => (await of(to.window)).text(to, text, signal),
  };
}
