import { bind } from "../ffi/bind.js";
import type { Declarations } from "../ffi/declarations.js";

export const declarations = {
  headers: ["psapi.h", "sddl.h", "shlobj.h", "shellapi.h", "winternl.h"],
  constants: {
    PROCESS_TERMINATE: 1,
    STILL_ACTIVE: 259,
    WM_CLOSE: 0x10,
    SDDL_REVISION_1: 1,
    TokenUser: 1,
    COINIT_APARTMENTTHREADED: 2,
    CLSCTX_INPROC_SERVER: 1,
    STGM_READ: 0,
    "sizeof(UNICODE_STRING)": 16,
  },
  structs: {
    PROCESS_MEMORY_COUNTERS: {
      cb: "uint32",
      PageFaultCount: "uint32",
      PeakWorkingSetSize: "size_t",
      WorkingSetSize: "size_t",
      _unused: ["size_t", 6],
    },
    SECURITY_ATTRIBUTES: { nLength: "uint32", lpSecurityDescriptor: "void *", bInheritHandle: "int" },
  },
  functions: {
    kernel32: {
      GetCurrentProcess: "intptr ()",
      GetExitCodeProcess: "int (intptr, _Out_ uint32 *)",
      TerminateProcess: "int (intptr, uint32)",
      K32GetProcessMemoryInfo: "int (intptr, _Out_ PROCESS_MEMORY_COUNTERS *, uint32)",
      CreateDirectoryW: "int (str16, SECURITY_ATTRIBUTES *)",
      ExpandEnvironmentStringsW: "uint32 (str16, void *, uint32)",
      LocalFree: "void * (void *)",
    },
    advapi32: {
      ConvertSidToStringSidW: "int (void *, _Out_ void **)",
      ConvertStringSecurityDescriptorToSecurityDescriptorW: "int (str16, uint32, _Out_ void **, void *)",
    },
    ole32: {
      CoInitializeEx: "uint32 (void *, uint32)",
      CoUninitialize: "void ()",
      CoCreateInstance: "uint32 (void *, void *, uint32, void *, _Out_ void **)",
    },
    ntdll: { NtQueryInformationProcess: "int32 (intptr, int, void *, uint32, void *)" },
    shell32: { CommandLineToArgvW: "void * (str16, _Out_ int *)" },
  },
  guids: {
    CLSID_ShellLink: "00021401-0000-0000-c000-000000000046",
    IID_IShellLinkW: "000214f9-0000-0000-c000-000000000046",
    IID_IPersistFile: "0000010b-0000-0000-c000-000000000046",
  },
  interfaces: {
    IPersistFile: { Release: [2, "uint32 (void *)"], Load: [5, "uint32 (void *, str16, uint32)"] },
    IShellLinkW: {
      QueryInterface: [0, "uint32 (void *, void *, _Out_ void **)"],
      Release: [2, "uint32 (void *)"],
      GetPath: [3, "uint32 (void *, void *, int, void *, uint32)"],
      GetDescription: [6, "uint32 (void *, void *, int)"],
      GetWorkingDirectory: [8, "uint32 (void *, void *, int)"],
      GetArguments: [10, "uint32 (void *, void *, int)"],
      GetShowCmd: [14, "uint32 (void *, _Out_ int *)"],
      GetIconLocation: [16, "uint32 (void *, void *, int, _Out_ int *)"],
    },
  },
} as const satisfies Declarations;

export const C = declarations.constants;
export const { kernel32, advapi32, ole32, shell32, ntdll } = bind(declarations);
