import { bind } from "../ffi/bind.js";
import type { Declarations } from "../ffi/declarations.js";
import { declarations as windows } from "./windows.js";

export const declarations = {
  headers: ["wtsapi32.h"],
  constants: {
    WS_POPUP: 0x80000000,
    HWND_TOPMOST: -1,
    SWP_SHOWWINDOW: 0x40,
    SW_HIDE: 0,
    LWA_ALPHA: 2,
    SWP_NOSIZE: 1,
    SWP_NOMOVE: 2,
    WDA_EXCLUDEFROMCAPTURE: 0x11,
    WM_PAINT: 0xf,
    WM_INPUT: 0xff,
    WM_WTSSESSION_CHANGE: 0x2b1,
    NOTIFY_FOR_THIS_SESSION: 0,
    DT_NOPREFIX: 0x800,
    DT_CALCRECT: 0x400,
    TRANSPARENT: 1,
    FW_SEMIBOLD: 600,
    DEFAULT_CHARSET: 1,
    RIDEV_REMOVE: 1,
    RIDEV_INPUTSINK: 0x100,
    RID_INPUT: 0x10000003,
    RIM_TYPEKEYBOARD: 1,
    RI_KEY_BREAK: 1,
    VK_ESCAPE: 0x1b,
    "sizeof(RAWINPUT)": 48,
    "sizeof(RAWINPUTHEADER)": 24,
    "offsetof(RAWINPUT, data.keyboard.Flags)": 26,
    "offsetof(RAWINPUT, data.keyboard.VKey)": 30,
    "offsetof(RAWINPUT, data.keyboard.ExtraInformation)": 36,
    "offsetof(RAWINPUT, data.mouse.ulExtraInformation)": 44,
    "sizeof(PAINTSTRUCT)": 72,
  },
  structs: {
    RECT: windows.structs.RECT,
    RAWINPUTDEVICE: { usUsagePage: "uint16", usUsage: "uint16", dwFlags: "uint32", hwndTarget: "intptr" },
    LASTINPUTINFO: { cbSize: "uint32", dwTime: "uint32" },
  },
  functions: {
    user32: {
      ShowWindow: "int (intptr, int)",
      SetLayeredWindowAttributes: "int (intptr, uint32, uint8, uint32)",
      SetWindowDisplayAffinity: "int (intptr, uint32)",
      InvalidateRect: "int (intptr, void *, int)",
      BeginPaint: "intptr (intptr, void *)",
      EndPaint: "int (intptr, void *)",
      FillRect: "int (intptr, RECT *, intptr)",
      DrawTextW: "int (intptr, str16, int, _Inout_ RECT *, uint32)",
      RegisterRawInputDevices: "int (RAWINPUTDEVICE *, uint32, uint32)",
      GetRawInputData: "int32 (intptr, uint32, void *, _Inout_ uint32 *, uint32)",
      GetLastInputInfo: "int (_Inout_ LASTINPUTINFO *)",
    },
    gdi32: {
      CreateFontW:
        "intptr (int, int, int, int, int, uint32, uint32, uint32, uint32, uint32, uint32, uint32, uint32, str16)",
      CreateSolidBrush: "intptr (uint32)",
      SetTextColor: "uint32 (intptr, uint32)",
      SetBkMode: "int (intptr, int)",
    },
    kernel32: { GetTickCount: "uint32 ()" },
    wtsapi32: {
      WTSRegisterSessionNotification: "int (intptr, uint32)",
      WTSUnRegisterSessionNotification: "int (intptr)",
    },
  },
} as const satisfies Declarations;

export const C = declarations.constants;
export const { user32, gdi32, kernel32, wtsapi32 } = bind(declarations);
