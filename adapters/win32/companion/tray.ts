/** A program without a package shows a notification through an icon of its own in the notification area. */
import koffi from "koffi";
import { NOTICE_CHARS, NOTIFYING_APP } from "../../../streams/ports.js";
import { cut } from "../../../streams/text.js";
import { C, shell32, user32 } from "../api/notices.js";

/** The number behind IDI_INFORMATION, which the headers have only as a pointer. */
const INFORMATION_ICON = 32516;

function send(message: number, hWnd: number, fields: object = {}): boolean {
  return shell32.Shell_NotifyIconW(message, { cbSize: koffi.sizeof("NOTIFYICONDATAW"), hWnd, uID: 1, ...fields }) !== 0;
}

/** The icon stays afterwards, since its notifications would go with it. False if there is no notification area. */
export function showNotice(hwnd: number, title: string, body: string): boolean {
  const fields = {
    uFlags: C.NIF_ICON | C.NIF_TIP | C.NIF_INFO,
    hIcon: user32.LoadIconW(0, INFORMATION_ICON),
    szTip: NOTIFYING_APP,
    szInfoTitle: cut(title, NOTICE_CHARS.title),
    // An empty text would take the notification away.
    szInfo: cut(body, NOTICE_CHARS.body) || " ",
    dwInfoFlags: C.NIIF_INFO,
  };
  return send(C.NIM_MODIFY, hwnd, fields) || send(C.NIM_ADD, hwnd, fields);
}

export function removeIcon(hwnd: number): void {
  send(C.NIM_DELETE, hwnd);
}
