/** A window's picture, as mimo-desktop's tools take it. */

import { crop, isOneColour } from "../../../adapters/image/bitmap.js";
import { DeskError } from "../../../streams/errors.js";
import type { Bitmap, WindowInfo } from "../../../streams/ports.js";
import type { Call } from "../../engine/call/call.js";
import { windowLabel } from "../../engine/render/lines.js";
import { refuseIgnored } from "../../engine/windows/naming.js";
import { captureAlone } from "../../engine/windows/picture.js";

/** The window's own pixels, never the screen's. Without the frame, pixel 0,0 is the client area's. */
export async function pictureOf(call: Call, window: WindowInfo, withFrame: boolean): Promise<Bitmap> {
  refuseIgnored(call, window);
  if (window.minimized) {
    throw new DeskError("covered", `${windowLabel(window)} is minimized. Pass focus to restore it first.`);
  }
  const whole = await captureAlone(call, window);
  if (!isOneColour(whole, window.client)) return withFrame ? whole : crop(whole, window.client);
  const message = `${windowLabel(window)} gives a blank picture. Let it finish drawing, or pass focus, and try again.`;
  throw new DeskError("unsupported", message, { data: { blank: true } });
}

export function methodName(withFrame: boolean): string {
  return `${process.platform === "win32" ? "printwindow" : "xcomposite"}_${withFrame ? "frame" : "client"}`;
}

/** Window ids are 32 bits, which Windows may give with a sign. */
export function hwndOf({ id }: Pick<WindowInfo, "id">): number {
  return Number(id) >>> 0;
}
