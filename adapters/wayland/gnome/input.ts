/** Real input on GNOME, into Wayland's and Xwayland's windows alike. From GNOME 45 on, XTEST would ask the person each time. */
import { centre, spanOf } from "../../../streams/geometry.js";
import { OneAtATime } from "../../../streams/one-at-a-time.js";
import type { Ability, Input, Monitor } from "../../../streams/ports.js";
import { BUTTONS } from "../devices.js";
import type { Pointer } from "./extension.js";
import type { Gnome } from "./index.js";
import { buttonsIn, modifiersIn } from "./masks.js";

interface Around {
  monitors(): Promise<Monitor[]>;
  refuse(ability: Ability): never;
}

export function gnomeInput({ remote, extension, keyboard }: Gnome, { monitors, refuse }: Around): Input {
  const aiming = (): NonNullable<Gnome["extension"]> => extension ?? refuse("pointer");
  const keys = (): NonNullable<Gnome["keyboard"]> => keyboard ?? refuse("keyboard");
  // A release must not overtake its press, which the caller may have stopped waiting for.
  const strokes = new OneAtATime();
  return {
    async state() {
      await remote.flush();
      const [at] = await Promise.all([extension?.ask<Pointer>("pointer"), remote.guard()]);
      const { x, y, mask } = at ?? { ...centre(spanOf(await monitors())), mask: 0 };
      return { pointer: { x, y }, buttons: buttonsIn(mask), modifiers: modifiersIn(mask) };
    },
    cursor: async () => null,
    locks: async () => ({ CapsLock: await remote.isOn("CapsLock"), NumLock: await remote.isOn("NumLock") }),
    async move({ x, y }) {
      aiming();
      await remote.started();
      await remote.flush();
      remote.sentAt = performance.now();
      await aiming().ask("move", { x: Math.round(x), y: Math.round(y) });
      // GNOME 43 tells no program of that jump, but it does of a motion that goes nowhere.
      await remote.send("PointerMotionRelative", "dd", 0, 0);
    },
    button: (button, down) =>
      strokes.run(async () => {
        if (down) aiming();
        await remote.press("PointerButton", BUTTONS[button], down);
      }),
    async wheel(direction) {
      aiming();
      const [isSideways, isOn] = [/left|right/.test(direction), /down|right/.test(direction)];
      await remote.send("PointerAxisDiscrete", "ui", Number(isSideways), isOn ? 1 : -1);
    },
    key: (key, down) => strokes.run(async () => (down ? keys() : keyboard)?.key(key, down)),
    tap: async (key) => keys().tap(key),
    text: async (text, window, signal) => keys().text(text, window, signal),
    hasKeysFor: async (text) => keys().hasKeysFor(text),
  };
}
