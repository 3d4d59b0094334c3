/** What a helper on an isolated desktop can't do: real input, the screen and the clipboard are the person's. */
import { DeskError } from "../../../streams/errors.js";
import type { Ports } from "../../../streams/ports.js";

export const NO_REAL_INPUT = "real input can't reach an isolated desktop on Windows";

const refusing = (message: string) => async (): Promise<never> => {
  throw new DeskError("unsupported", message, { delivered: "no" });
};

type Shared = Pick<Ports, "input" | "capture">;

export function isolatedPorts({ input, capture }: Shared): Shared & Pick<Ports, "clipboard"> {
  const noInput = refusing(`This can't be done: ${NO_REAL_INPUT}. Use act, or route background.`);
  const noClipboard = refusing('On Windows all desktops share the person\'s clipboard. Pass desktop "main" to use it.');
  const refused = Object.fromEntries(Object.keys(input).map((name) => [name, noInput]));
  return {
    input: {
      ...input,
      ...refused,
      state: async (window) => (window === null ? { pointer: { x: 0, y: 0 }, buttons: [], modifiers: [] } : noInput()),
    },
    capture: { ...capture, screen: refusing("On Windows an isolated desktop has no screen. Take a shot of a window.") },
    clipboard: { getText: noClipboard, setText: noClipboard, lend: noClipboard, restore: noClipboard },
  };
}
