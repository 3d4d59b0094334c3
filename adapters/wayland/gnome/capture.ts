/** Pictures by the Shell's extension. A window's picture is its own, whatever covers it. */
import type { Rect } from "../../../streams/model.js";
import type { Bitmap, Capture } from "../../../streams/ports.js";
import { unsupported } from "../compositor.js";
import { bitmapOf } from "../screenshot.js";
import type { WindowLister } from "../window-list.js";
import type { Extension } from "./extension.js";

export function gnomeCapture(extension: Extension, lister: WindowLister): Capture {
  const take = async (name: string, argument: object): Promise<Bitmap> => {
    const [{ rect }, png] = await extension.askWithBytes<{ rect: Rect }>(name, argument);
    return bitmapOf(png, rect, rect);
  };
  return {
    screen: (rect) => take("screen", rect),
    async window(id) {
      const { toplevel } = await lister.find(id);
      if (!toplevel) throw unsupported("GNOME has not shown that window yet. Try again.");
      return take("window", { key: toplevel.key });
    },
  };
}
