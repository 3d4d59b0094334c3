/** An icon in the notification area, and its notifications. */
import { bind } from "../ffi/bind.js";
import type { Declarations } from "../ffi/declarations.js";

export const declarations = {
  headers: ["shellapi.h"],
  constants: {
    NIM_ADD: 0,
    NIM_MODIFY: 1,
    NIM_DELETE: 2,
    NIF_ICON: 2,
    NIF_TIP: 4,
    NIF_INFO: 0x10,
    NIIF_INFO: 1,
  },
  structs: {
    NOTIFYICONDATAW: {
      cbSize: "uint32",
      hWnd: "intptr",
      uID: "uint32",
      uFlags: "uint32",
      uCallbackMessage: "uint32",
      hIcon: "intptr",
      szTip: ["char16", 128],
      dwState: "uint32",
      dwStateMask: "uint32",
      szInfo: ["char16", 256],
      uVersion: "uint32",
      szInfoTitle: ["char16", 64],
      dwInfoFlags: "uint32",
      guidItem: ["uint32", 4],
      hBalloonIcon: "intptr",
    },
  },
  functions: {
    shell32: { Shell_NotifyIconW: "int (uint32, NOTIFYICONDATAW *)" },
    user32: { LoadIconW: "intptr (intptr, intptr)" },
  },
} as const satisfies Declarations;

export const C = declarations.constants;
export const { shell32, user32 } = bind(declarations);
