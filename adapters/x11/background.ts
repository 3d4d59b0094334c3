/** Input as events that are sent to a window. The server's own pointer, keyboard and focus take no part. */

import { hasCode } from "../../streams/errors.js";
import type { Background, Keystroke, Pointing, Recipient } from "../../streams/ports/background.js";
import type { Modifier } from "../../streams/ports.js";
import { type Connection, windowNumber } from "./connection.js";
import type { Keyboard, KeySink } from "./keyboard.js";
import { keysymsOfKey } from "./keysyms.js";
import { type Keying, Layout } from "./layout.js";
import { ping } from "./ping.js";
import { BUTTONS, WHEEL } from "./pointer.js";
import { SpareKeys } from "./spare-keys.js";
import { toolkitOf } from "./toolkit.js";
import type { Tracker } from "./tracker.js";

const NONLINEAR = 3;
const SAME_SCREEN = 2;
const GROUP_SHIFT = 13;
const MAX_DEPTH = 64;

/** It has the events, and is busy with them or has closed for them. */
function unlessTaken(error: unknown): void {
  if (!hasCode(error, "stale", "unresponsive")) throw error;
}

export function xBackground(x: Connection, tracker: Tracker, keyboard: Keyboard): Background {
  /** With no mask an event goes to the window's owner, whatever that has selected. */
  const post = async (window: number, events: object[]): Promise<void> => {
    const common = { wid: window, root: x.root, child: 0, sameScreen: true, time: await x.time() };
    for (const event of events) x.tell("SendEvent", window, 0, 0, { ...common, ...event });
    await x.sync();
  };

  /** A hung application would act on its events whenever it woke. */
  const deliver = async ({ window }: Recipient, send: (window: number) => Promise<void>): Promise<void> => {
    const number = windowNumber(window);
    await ping(x, number);
    await send(number);
    await ping(x, number).catch(unlessTaken);
  };

  const click = (to: Recipient, { at, modifiers }: Pointing, button: number, count: number): Promise<void> =>
    deliver(to, async (top) => {
      let window = top;
      let place = await x.ask("TranslateCoordinates", x.root, window, at.x, at.y);
      for (let depth = 0; place.child && depth < MAX_DEPTH; depth++) {
        window = place.child;
        place = await x.ask("TranslateCoordinates", x.root, window, at.x, at.y);
      }
      const buttons = (await Layout.read(x)).maskFor(modifiers);
      const where = { rootx: at.x, rooty: at.y, x: place.destX, y: place.destY, buttons };
      const crossing = { ...where, detail: NONLINEAR, mode: 0, sameScreenFocus: SAME_SCREEN };
      const once = [
        { ...where, name: "ButtonPress", keycode: button },
        { ...where, name: "ButtonRelease", keycode: button, buttons: buttons | (button <= 5 ? 0x80 << button : 0) },
      ];
      await post(window, [
        { ...crossing, name: "EnterNotify" },
        { ...where, name: "MotionNotify", keycode: 0 },
        ...Array.from({ length: count }, () => once).flat(),
        { ...crossing, name: "LeaveNotify" },
      ]);
    });

  /** Each event states its own modifiers and group, so what the person holds or has locked doesn't count. */
  const sinkFor = (window: number, held: Modifier[] = [], only?: Keystroke["only"]): KeySink => ({
    read: () => SpareKeys.read(x),
    send(layout: Layout, strokes: Keying[]): Promise<void> {
      const names = [...(only === "up" ? [] : ["KeyPress"]), ...(only === "down" ? [] : ["KeyRelease"])];
      const events = strokes.flatMap(({ code, modifiers, group }) => {
        const buttons = modifiers | layout.maskFor(held) | (group << GROUP_SHIFT);
        return names.map((name) => ({ name, keycode: code, buttons, rootx: 0, rooty: 0, x: 0, y: 0 }));
      });
      return post(window, events);
    },
  });

  return {
    toolkit: async (id) => toolkitOf((await tracker.get(windowNumber(id))).info),
    async attend(id, on) {
      const window = windowNumber(id);
      if (on) await ping(x, window);
      if ((await tracker.focused(await tracker.managed())) === window) return;
      await post(window, [{ name: on ? "FocusIn" : "FocusOut", detail: NONLINEAR, mode: 0 }]);
      await ping(x, window).catch(unlessTaken);
    },
    button: (to, press) => click(to, press, BUTTONS[press.button], press.count),
    wheel: (to, turn) => click(to, turn, WHEEL[turn.direction], 1),
    key: (to, { key, modifiers, only }) =>
      deliver(to, async (window) => {
        const sink = sinkFor(window, modifiers, only);
        const { layout, stroke } = await keyboard.strokeFor(keysymsOfKey(key), sink.read, window);
        await sink.send(layout, [stroke]);
      }),
    text: (to, text, signal) => deliver(to, (window) => keyboard.text(text, to.window, signal, sinkFor(window))),
  };
}
