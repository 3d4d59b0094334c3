/** Real input: by the compositor's virtual devices, and into an Xwayland window also by XTEST. */

import { centre, spanOf } from "../../streams/geometry.js";
import { Held } from "../../streams/held.js";
import type { Input } from "../../streams/ports.js";
import { NEVER_ABORTED } from "../../streams/wait.js";
import type { WaylandSession } from "./session.js";

export function createInput(session: WaylandSession): { input: Input; releaseAll(): Promise<unknown> } {
  const { compositor, lister, x11, refuse } = session;
  const ifX = async (): Promise<Input | undefined> =>
    x11 && (await lister.entries()).active?.isX ? x11.input : undefined;
  const pointer = async (): Promise<Pick<Input, "move" | "button" | "wheel">> =>
    session.pointer ?? (await ifX()) ?? refuse("pointer");
  // An X program may read a keymap later than the keys, which the X11 adapter allows for.
  const keyboard = async (): Promise<Pick<Input, "key" | "tap" | "text">> =>
    (await ifX()) ?? session.keyboard ?? refuse("keyboard");
  /** Each is released on the device that pressed it, wherever the focus has gone. */
  const held = new Held();
  const hold = async (name: string, send: (down: boolean) => Promise<void>): Promise<void> => {
    held.add(name, () => send(false));
    await send(true);
  };
  /** The virtual devices of a helper that was killed went with it, but XTEST keeps down what it left down. */
  const release = async (name: string, inX: (x: Input) => Promise<void>): Promise<void> => {
    if (held.has(name)) await held.release(name);
    else if (x11) await inX(x11.input);
  };

  const input: Input = {
    async state(window, signal) {
      await session.lock?.guard();
      const isX = window !== null && (await lister.find(window)).isX;
      // Before the window is brought to the front for nothing.
      if (window !== null && !isX && !session.pointer && !session.keyboard) refuse("keyboard");
      const { buttons = [], modifiers = [] } = (isX && (await x11?.input.state(window, signal))) || {};
      const known = (await compositor.pointer?.()) ?? session.pointer?.position;
      const at = known ?? centre(spanOf(await session.monitors()));
      return { pointer: at, buttons, modifiers };
    },
    cursor: async (signal) => (await (await ifX())?.cursor(signal)) ?? null,
    locks: async (signal) => (await (await ifX())?.locks(signal)) ?? {},
    move: async (to, signal) => (await pointer()).move(to, signal),
    wheel: async (direction, signal) => (await pointer()).wheel(direction, signal),
    async button(button, down, signal) {
      if (!down) return release(`button ${button}`, (x) => x.button(button, false, signal));
      const device = await pointer();
      await hold(`button ${button}`, (isDown) => device.button(button, isDown, isDown ? signal : NEVER_ABORTED));
    },
    async key(key, down, signal) {
      if (!down) return release(`key ${key}`, (x) => x.key(key, false, signal));
      const device = await keyboard();
      await hold(`key ${key}`, (isDown) => device.key(key, isDown, isDown ? signal : NEVER_ABORTED));
    },
    async tap(key, signal) {
      await (await keyboard()).tap(key, signal);
      // If it was held, that may have been on the other device.
      await held.release(`key ${key}`);
    },
    text: async (text, window, signal) => (await keyboard()).text(text, window, signal),
    hasKeysFor: async () => true,
  };
  return { input, releaseAll: () => held.releaseAll() };
}
