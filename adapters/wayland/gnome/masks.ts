/** What is down, by the bits of the mask that the Shell gives with the pointer. */
import type { Button } from "../../../streams/ports.js";
import { MASKS } from "../devices.js";

/** Mutter has the bits of the right and the middle button the other way round than X11. */
const BUTTONS: Record<Button, number> = { left: 1 << 8, right: 1 << 9, middle: 1 << 10 };

const namesIn =
  <Name extends string>(bits: Record<Name, number>) =>
  (mask: number): Name[] =>
    (Object.keys(bits) as Name[]).filter((name) => mask & bits[name]);

export const buttonsIn = namesIn(BUTTONS);
export const modifiersIn = namesIn(MASKS);
