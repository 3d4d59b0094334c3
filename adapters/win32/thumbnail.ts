/** A minimized window draws nothing, but the compositor keeps its last picture for the taskbar's previews. */
import { C, dwmapi, user32 } from "./api/windows.js";
import type { Scope } from "./ffi/scope.js";
import type { Size } from "./pixels.js";

const VISIBLE_POPUP = 0x9000_0000;
const OFF_SCREEN = -30_000;
/** DWM_THUMBNAIL_PROPERTIES is packed, so it is laid out here. */
const PROPERTIES = { bytes: 45, right: 12, bottom: 16, visible: 37 };

/** Shows that picture in a window of ours, off the screen, until `scope` closes. Undefined if there is none. */
export function showThumbnail(scope: Scope, hwnd: number): { host: number; size: Size } | undefined {
  const style = C.WS_EX_TOOLWINDOW | C.WS_EX_NOACTIVATE;
  const place = [OFF_SCREEN, OFF_SCREEN, 1, 1];
  const created = user32.CreateWindowExW(style, "Static", "", VISIBLE_POPUP, ...place, 0, 0, 0, null);
  const host = scope.own(created, user32.DestroyWindow);
  const handle: [number] = [0];
  if (!host || dwmapi.DwmRegisterThumbnail(host, hwnd, handle) < 0) return undefined;
  const thumbnail = scope.own(handle[0], (own) => Number(dwmapi.DwmUnregisterThumbnail(own) >= 0));
  const source = Buffer.alloc(8);
  if (!thumbnail || dwmapi.DwmQueryThumbnailSourceSize(thumbnail, source) < 0) return undefined;
  const size = { width: source.readInt32LE(0), height: source.readInt32LE(4) };
  if (size.width <= 0 || size.height <= 0) return undefined;
  user32.SetWindowPos(host, 0, OFF_SCREEN, OFF_SCREEN, size.width, size.height, C.SWP_NOZORDER | C.SWP_NOACTIVATE);
  const properties = Buffer.alloc(PROPERTIES.bytes);
  properties.writeUInt32LE(C.DWM_TNP_RECTDESTINATION | C.DWM_TNP_VISIBLE);
  properties.writeInt32LE(size.width, PROPERTIES.right);
  properties.writeInt32LE(size.height, PROPERTIES.bottom);
  properties.writeInt32LE(1, PROPERTIES.visible);
  if (dwmapi.DwmUpdateThumbnailProperties(thumbnail, properties) < 0) return undefined;
  dwmapi.DwmFlush();
  return { host, size };
}
