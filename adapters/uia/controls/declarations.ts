import { bind } from "../../win32/ffi/bind.js";
import type { Declarations } from "../../win32/ffi/declarations.js";

export const declarations = {
  constants: {
    WM_SETTEXT: 0xc,
    EM_GETLINECOUNT: 0xba,
    EM_LINEINDEX: 0xbb,
    EM_LINELENGTH: 0xc1,
    EM_LINEFROMCHAR: 0xc9,
    EN_CHANGE: 0x300,
    CB_ADDSTRING: 0x143,
    CB_DELETESTRING: 0x144,
    CB_FINDSTRING: 0x14c,
    CB_FINDSTRINGEXACT: 0x158,
    LB_ADDSTRING: 0x180,
    LB_DELETESTRING: 0x182,
    LB_FINDSTRING: 0x18f,
    LB_FINDSTRINGEXACT: 0x1a2,
  },
  functions: {
    user32: { RegisterWindowMessageW: "uint32 (str16)" },
  },
} as const satisfies Declarations;

export const M = declarations.constants;
export const { user32 } = bind(declarations);
