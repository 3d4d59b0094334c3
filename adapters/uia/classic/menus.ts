/** Menus, which Windows keeps itself: reading them doesn't call their application. */

import koffi from "koffi";
import type { Rect } from "../../../streams/model.js";
import { toRect } from "../../win32/hwnd.js";
import { clientOf, rectOf, unlessEmpty, W, user32 as windows } from "../hwnd.js";
import { command, send } from "../messages.js";
import { HUGE_ROWS } from "../tree.js";
import { C, native } from "./declarations.js";
import { type Control, drawnIn, edgesIn, emptyRect, type Item, indexes, type Part, withoutMnemonic } from "./item.js";

const { user32 } = native;

const MAX_DEPTH = 5;
const NAME_CHARS = 512;

/** `owner` is the window whose bar this is, or 0 for an open menu, whose commands go we don't know where. */
function itemsOf(control: Control, owner: number, menu: number, path: string, depth: number): Part[] {
  return indexes(0, Math.min(HUGE_ROWS, user32.GetMenuItemCount(menu))).flatMap((index): Part[] => {
    const fMask = C.MIIM_STATE | C.MIIM_ID | C.MIIM_SUBMENU | C.MIIM_FTYPE;
    const info = { cbSize: koffi.sizeof("MENUITEMINFOW"), fMask, fType: 0, fState: 0, wID: 0, hSubMenu: 0 };
    if (!user32.GetMenuItemInfoW(menu, index, 1, info) || info.fType & C.MFT_SEPARATOR) return [];
    const buffer = Buffer.alloc(NAME_CHARS * 2);
    const text = buffer.toString(
      "utf16le",
      0,
      2 * user32.GetMenuStringW(menu, index, buffer, NAME_CHARS, C.MF_BYPOSITION),
    );
    const key = `${path}.${index}-${info.hSubMenu ? "" : info.wID}`;
    const place: Part["place"] = () => {
      const rect = emptyRect();
      return depth === 0 && user32.GetMenuItemRect(owner, menu, index, rect)
        ? unlessEmpty(toRect(edgesIn(rect)))
        : null;
    };
    return [
      {
        key,
        role: "menuitem",
        // After a tab comes its shortcut.
        name: withoutMnemonic(text.split("\t", 1)[0] ?? ""),
        states: { disabled: info.fState & C.MFS_DISABLED, checked: info.fState & C.MFS_CHECKED },
        hidden: depth > 0,
        does: { invoke: owner !== 0 && !info.hSubMenu && (() => command(control.turn, owner, info.wID)) },
        parts:
          owner && info.hSubMenu && depth < MAX_DEPTH ? itemsOf(control, owner, info.hSubMenu, key, depth + 1) : [],
        place,
      },
    ];
  });
}

/** All between the title and the client area, since a bar may have several rows. */
function placeOfBar({ hwnd, style }: Control): Rect | null {
  const [outer, client] = [rectOf(hwnd), clientOf(hwnd)];
  if (!outer || !client) return null;
  const isTool = windows.GetWindowLongW(hwnd, W.GWL_EXSTYLE) & W.WS_EX_TOOLWINDOW;
  const title =
    (style & W.WS_CAPTION) === W.WS_CAPTION ? user32.GetSystemMetrics(isTool ? C.SM_CYSMCAPTION : C.SM_CYCAPTION) : 0;
  const y = outer.y + (client.x - outer.x) + title;
  return unlessEmpty({ ...client, y, height: client.y - y });
}

/** Wine gives no other process a menu's items. The bar then has none, and its place leads to its pixels. */
export function menuBarOf(control: Control): Part[] {
  const menu = user32.GetMenu(control.hwnd);
  if (!menu || user32.GetMenuItemCount(menu) === 0) return [];
  const parts = itemsOf(control, control.hwnd, menu, "m", 0);
  return [{ key: "m", role: "menubar", name: "", parts, place: () => placeOfBar(control) }];
}

export async function readOpenMenu(control: Control): Promise<Item> {
  const menu = await send(control.turn, control.hwnd, C.MN_GETHMENU);
  const parts = itemsOf(control, 0, menu, "m", 0);
  return { role: "menu", name: "", parts: parts.some(({ name }) => name) ? parts : [...parts, drawnIn(control.hwnd)] };
}
