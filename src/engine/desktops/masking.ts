/** A notification centre is a window like any other, so its codes are masked at the ports, below every toolset. */
import { holdsNotifications, maskCodes } from "../../../streams/codes.js";
import { DeskError } from "../../../streams/errors.js";
import type { Accessibility, Backend, Capture, Node } from "../../../streams/ports.js";
import type { Watcher } from "../../../streams/watcher.js";
import { isIgnoredNotification } from "./ignore.js";

function masked(node: Node): Node {
  const { name, caption, value, editable } = node;
  return {
    ...node,
    name: maskCodes(name),
    ...(caption && { caption: maskCodes(caption) }),
    ...(value && !editable && { value: maskCodes(value) }),
  };
}

export function withMasking(
  backend: Backend,
  watcher: () => Pick<Watcher, "window" | "withholds">,
  tellsCodes: () => boolean,
  ignore: () => readonly string[],
): Backend {
  const { accessibility: trees, capture: pictures } = backend;
  const masks = (id: string): boolean => {
    const window = watcher().window(id);
    return window !== undefined && holdsNotifications(window) && !tellsCodes();
  };
  const accessibility: Accessibility = {
    ...trees,
    async read(window, ...rest) {
      const result = await trees.read(window, ...rest);
      const { kind, notification } = watcher().window(window) ?? {};
      const isIgnored = ({ name }: Node): boolean => isIgnoredNotification({ app: "", text: name }, ignore());
      if (kind === "shell" && notification && result.nodes.some(isIgnored)) {
        throw new DeskError(
          "blocked",
          "A notification of a program on the ignore list is showing. Look again once it has gone.",
        );
      }
      return masks(window) ? { ...result, nodes: result.nodes.map(masked) } : result;
    },
    async text(window, ...rest) {
      const text = await trees.text(window, ...rest);
      return text && masks(window) ? maskCodes(text) : text;
    },
    async grid(window, ...rest) {
      const grid = await trees.grid(window, ...rest);
      return grid && masks(window)
        ? { ...grid, rows: grid.rows.map((row) => row.map((cell) => maskCodes(cell))) }
        : grid;
    },
  };
  const capture: Capture = {
    screen: (...args) => pictures.screen(...args),
    async window(id, signal) {
      const window = watcher().window(id);
      if (!window || !watcher().withholds(window)) return pictures.window(id, signal);
      throw new DeskError("blocked", "This window may show a one-time code, so it gives no picture. Use map or read.");
    },
  };
  return Object.assign(Object.create(backend), { accessibility, capture });
}
