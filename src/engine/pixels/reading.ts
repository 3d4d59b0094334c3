/** Reading text from pixels, for the `ocr` tool and for a window's tree. */
import { join } from "node:path";
import { blank, crop } from "../../../adapters/image/bitmap.js";
import { DeskError, hasCode } from "../../../streams/errors.js";
import { intersect } from "../../../streams/geometry.js";
import type { Rect } from "../../../streams/model.js";
import type { Bitmap, Ocr, OcrPage, WindowInfo } from "../../../streams/ports.js";
import type { Settings } from "../../base/config/settings.js";
import type { Core } from "../call/core.js";
import type { Desktop } from "../desktops/desktops.js";

/** With the helper's start, this keeps a reading within one job's time. */
const READING_MS = 25_000;

/** What the application itself draws: no title bar, whose buttons would read as letters. */
export async function captureClient({ backend }: Desktop, window: WindowInfo, signal: AbortSignal): Promise<Bitmap> {
  // Windows would give the picture from before, and its text would pass for that of now.
  if (window.minimized) throw new DeskError("covered", "The window is minimized, so it has no pixels. Focus it first.");
  const whole = await backend.capture.window(window.id, signal);
  return crop(whole, intersect(whole.rect, window.client) ?? whole.rect);
}

/** For pixels that only add to what the tree tells. Gives undefined where they can't be had or read now. */
export async function ifVisible<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    const isUnseen = hasCode(
      error,
      "blocked",
      "covered",
      "unsupported",
      "stale",
      "busy",
      "unresponsive",
      "interrupted",
    );
    if (signal.aborted || !isUnseen) throw error;
    return undefined;
  }
}

export interface OcrSettings {
  lang: string;
  folder: string;
}

export function readingFor({ stateDir }: Pick<Core, "stateDir">, settings: Settings, lang?: string): OcrSettings {
  return { lang: lang ?? settings.ocr_lang, folder: settings.ocr_data ?? join(stateDir, "tessdata") };
}

/** What lies in `skip` never leaves this process. */
export async function readPixels(
  ocr: Ocr,
  bitmap: Bitmap,
  reading: OcrSettings,
  skip: Rect[],
  signal: AbortSignal,
): Promise<OcrPage> {
  const shown = skip.length > 0 ? { ...bitmap, data: new Uint8Array(bitmap.data) } : bitmap;
  for (const area of skip) blank(shown, area);
  return ocr.read(shown, { ...reading, skip, ms: READING_MS }, signal);
}
