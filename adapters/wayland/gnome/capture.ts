/** Pictures by the Shell's extension. A window's picture is its own, whatever covers it. */
import { readFile, rm } from "node:fs/promises";
import type { CreateRaw } from "sharp";
import type { Rect } from "../../../streams/model.js";
import type { Bitmap, Capture } from "../../../streams/ports.js";
import { unsupported } from "../compositor.js";
import { bitmapOf } from "../screenshot.js";
import type { WindowLister } from "../window-list.js";
import { type Extension, inRuntimeFolder } from "./extension.js";

interface Picture {
  file: string;
  rect: Rect;
  /** Without this, the file is a PNG. */
  raw?: CreateRaw;
}

export function gnomeCapture(extension: Extension, lister: WindowLister): Capture {
  const take = async (name: string, argument: object): Promise<Bitmap> => {
    const { file, rect, raw } = await extension.ask<Picture>(name, argument);
    const path = inRuntimeFolder(file);
    const bytes = await readFile(path).finally(() => rm(path, { force: true }));
    return bitmapOf(bytes, rect, rect, raw);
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
