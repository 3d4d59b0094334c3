/** What it takes of Windows to speak with a JVM's end of the Access Bridge. */
import { bind, defineStructs } from "../../win32/ffi/bind.js";
import type { Declarations } from "../../win32/ffi/declarations.js";
import { declarations as packages } from "./packages.js";

export const declarations = {
  constants: { WM_COPYDATA: 0x4a, WM_USER: 0x400, INVALID_HANDLE_VALUE: -1, PAGE_READWRITE: 4, FILE_MAP_WRITE: 2 },
  structs: { COPYDATASTRUCT: { dwData: "uintptr", cbData: "uint32", lpData: "void *" } },
  functions: {
    kernel32: {
      CreateFileMappingW: "intptr (intptr, void *, uint32, uint32, uint32, str16)",
      MapViewOfFile: "void * (intptr, uint32, uint32, uint32, uintptr)",
      UnmapViewOfFile: "int (void *)",
      CloseHandle: "int (intptr)",
    },
    user32: { SendMessageW: "intptr (intptr, uint32, intptr, void *)" },
  },
} as const satisfies Declarations;

export const { kernel32, user32 } = bind(declarations);
export const S = declarations.constants;
defineStructs(packages.structs);
