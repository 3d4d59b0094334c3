import { z } from "zod";
import { DeskError } from "../../../../streams/errors.js";
import { intersect, sameRect, spanOf } from "../../../../streams/geometry.js";
import type { Rect } from "../../../../streams/model.js";
import type { Bitmap } from "../../../../streams/ports.js";
import type { Call } from "../../../engine/call/call.js";
import { rectText } from "../../../engine/render/lines.js";
import { looking } from "../../../engine/windows/look.js";
import { captureAlone, captureScreen, toPngWithin } from "../../../engine/windows/picture.js";
import { RESULT_BYTES } from "../../kit/result.js";
import type { Resource, Template, Tool } from "../../kit/tool.js";
import { tool } from "./define.js";
import { requireWindow } from "./find-window.js";

const MAX_PIXELS = 32_000_000;
/** As base64, with the JSON around it. */
const MAX_BYTES = Math.floor(((RESULT_BYTES - 16_384) * 3) / 4);
const MAX_TITLE = 4096;
const mimeType = "image/png";

const place = z.int().min(-32_768).max(32_767).optional().describe("For region, in screen pixels.");
const size = z.int().min(1).max(16_384).optional().describe("For region, in pixels.");

interface Framing extends Partial<Rect> {
  target: "fullscreen" | "window" | "region";
  windowTitle?: string;
}

function requireSmall({ width, height }: Rect): void {
  if (width * height <= MAX_PIXELS) return;
  throw new DeskError("invalid", `${width}x${height} is more than 32 million pixels. Take a window or a region.`);
}

async function capture(call: Call, { target, windowTitle, x, y, width, height }: Framing): Promise<Bitmap> {
  const { backend } = call.desktop;
  if (target === "window") {
    if (!windowTitle) throw new DeskError("invalid", "The target window needs windowTitle.");
    const window = await requireWindow(call, { title: windowTitle });
    if (window.hidden) throw new DeskError("unsupported", "A hidden window has no pixels. Show it with winSetState.");
    // The answer is only a picture, so it couldn't say that this is an old one.
    if (window.minimized)
      throw new DeskError("covered", "A minimized window has no pixels. Restore it with winSetState.");
    requireSmall(window.rect);
    return captureAlone(call, window);
  }
  if (target === "region" && [x, y, width, height].includes(undefined)) {
    throw new DeskError("invalid", "The target region needs x, y, width and height.");
  }
  const all = spanOf(await backend.windows.monitors(call.signal));
  const area = target === "region" ? ({ x, y, width, height } as Rect) : all;
  requireSmall(area);
  const shown = intersect(area, all);
  if (!shown || !sameRect(shown, area)) {
    throw new DeskError("invalid", `The region must lie wholly on the desktop, which is ${rectText(all)}.`);
  }
  return captureScreen(call, [area.x, area.y, area.width, area.height]);
}

/** Captures what is framed, as a PNG at full size. */
async function screenshot(call: Call, framing: Framing): Promise<Buffer> {
  const bitmap = await looking(call, () => capture(call, framing));
  const png = await toPngWithin(bitmap, MAX_BYTES);
  if (png) return png.data;
  throw new DeskError("invalid", "The picture is more than 8 MiB as base64. Take a window or a smaller region.");
}

export const takeScreenshot: Tool = tool({
  name: "takeScreenshot",
  description: "A PNG of all monitors, of a window (without activating it) or of a region, at full size.",
  input: {
    target: z.enum(["fullscreen", "window", "region"]).default("fullscreen").describe("Default fullscreen."),
    windowTitle: z
      .string()
      .min(1)
      .max(MAX_TITLE)
      .optional()
      .describe("For window: a title, as the other tools take it."),
    x: place.describe("For region, in screen pixels."),
    y: place,
    width: size,
    height: size,
  },
  effect: "reads",
  run: async (args, use) => ({ text: "", image: { data: await screenshot(use, args), mimeType } }),
});

export const desktopScreenshot: Resource = {
  uri: "screenshot://desktop",
  name: "desktop-screenshot",
  description: "A PNG of all monitors.",
  mimeType,
  read: (call) => screenshot(call, { target: "fullscreen" }),
};

const WINDOW_PREFIX = "screenshot://window/";

export const windowScreenshot: Template = {
  uriTemplate: `${WINDOW_PREFIX}{title}`,
  name: "window-screenshot",
  description: "A PNG of a window, by its percent-encoded title.",
  mimeType,
  async read(uri, call) {
    let windowTitle: string;
    try {
      windowTitle = decodeURIComponent(uri.slice(WINDOW_PREFIX.length));
    } catch {
      throw new DeskError("invalid", "The title is not percent-encoded. Write a percent sign as %25.");
    }
    if (windowTitle.length > MAX_TITLE) throw new DeskError("invalid", `A title has ${MAX_TITLE} characters at most.`);
    return { mimeType, content: await screenshot(call, { target: "window", windowTitle }) };
  },
};
