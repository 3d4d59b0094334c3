import { bind } from "../ffi/bind.js";
import type { Declarations } from "../ffi/declarations.js";

export const declarations = {
  headers: ["objbase.h", "shellapi.h", "userenv.h"],
  constants: {
    COINIT_APARTMENTTHREADED: 2,
    COINIT_DISABLE_OLE1DDE: 4,
    SEE_MASK_NOCLOSEPROCESS: 0x40,
    SEE_MASK_NOASYNC: 0x100,
    SEE_MASK_FLAG_NO_UI: 0x400,
    SEE_MASK_NO_CONSOLE: 0x8000,
    SW_SHOWNORMAL: 1,
    WAIT_OBJECT_0: 0,
    ERROR_FILE_NOT_FOUND: 2,
    ERROR_PATH_NOT_FOUND: 3,
    ERROR_ACCESS_DENIED: 5,
    ERROR_CANCELLED: 1223,
    ERROR_ELEVATION_REQUIRED: 740,
    ERROR_LOGON_FAILURE: 1326,
    LOGON_WITH_PROFILE: 1,
    LOGON_NETCREDENTIALS_ONLY: 2,
    DETACHED_PROCESS: 8,
    CREATE_NEW_CONSOLE: 0x10,
    CREATE_UNICODE_ENVIRONMENT: 0x400,
    STARTF_USESHOWWINDOW: 1,
    CREATE_NEW_PROCESS_GROUP: 0x200,
    CREATE_BREAKAWAY_FROM_JOB: 0x1000000,
    STARTF_USESTDHANDLES: 0x100,
    HANDLE_FLAG_INHERIT: 1,
    TOKEN_DUPLICATE: 2,
    TOKEN_QUERY: 8,
  },
  structs: {
    SHELLEXECUTEINFOW: {
      cbSize: "uint32",
      fMask: "uint32",
      hwnd: "intptr",
      lpVerb: "str16",
      lpFile: "str16",
      lpParameters: "str16",
      lpDirectory: "str16",
      nShow: "int",
      _unused: ["intptr", 6],
      hProcess: "intptr",
    },
    STARTUPINFOW: {
      cb: "uint32",
      _reserved: "intptr",
      lpDesktop: "str16",
      _title: "intptr",
      _geometry: ["uint32", 7],
      dwFlags: "uint32",
      wShowWindow: "uint16",
      _unused: "intptr",
      hStdInput: "intptr",
      hStdOutput: "intptr",
      hStdError: "intptr",
    },
    PROCESS_INFORMATION: { hProcess: "intptr", hThread: "intptr", dwProcessId: "uint32", dwThreadId: "uint32" },
  },
  functions: {
    ole32: { CoInitializeEx: "int32 (void *, uint32)", CoUninitialize: "void ()" },
    shell32: { ShellExecuteExW: "int (_Inout_ SHELLEXECUTEINFOW *)" },
    userenv: {
      CreateEnvironmentBlock: "int (_Out_ void **, intptr, int)",
      DestroyEnvironmentBlock: "int (void *)",
    },
    advapi32: {
      OpenProcessToken: "int (intptr, uint32, _Out_ intptr *)",
      CreateProcessWithLogonW:
        "int (str16, str16, str16, uint32, str16, void *, uint32, void *, str16, STARTUPINFOW *, _Out_ PROCESS_INFORMATION *)",
    },
    kernel32: {
      CreateProcessW:
        "int (str16, void *, void *, void *, int, uint32, void *, str16, STARTUPINFOW *, _Out_ PROCESS_INFORMATION *)",
      CreatePipe: "int (_Out_ intptr *, _Out_ intptr *, void *, uint32)",
      SetHandleInformation: "int (intptr, uint32, uint32)",
      ReadFile: "int (intptr, void *, uint32, _Out_ uint32 *, void *)",
      CloseHandle: "int (intptr)",
      GetCurrentProcess: "intptr ()",
      GetProcessId: "uint32 (intptr)",
      WaitForSingleObject: "uint32 (intptr, uint32)",
      GetExitCodeProcess: "int (intptr, _Out_ uint32 *)",
    },
  },
} as const satisfies Declarations;

export const C = declarations.constants;
export const { ole32, shell32, userenv, advapi32, kernel32 } = bind(declarations);
