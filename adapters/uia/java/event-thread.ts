/** The thread whose window the JVMs send their events to. It calls none of them, so none can hold it up. */
import koffi from "koffi";
import { C, kernel32 } from "../../win32/api/clipboard.js";
import { user32 } from "../../win32/api/windows.js";
import { callback } from "../../win32/ffi/bind.js";
import { post, runMessageLoop } from "../../win32/ffi/message-loop.js";
import { J, type JavaEvent } from "./packages.js";
import { S } from "./system.js";

const CLASS = "deskwatch-java";
const BODY = J["sizeof(PackageType)"];

/** All the events that we ask for start alike, and their types follow each other. */
function hear(bridge: number, { cbData, lpData }: { cbData: number; lpData: bigint }): void {
  const type = cbData > BODY ? koffi.decode(lpData, "int32") : 0;
  if (type < J.cPropertyNameChangePackage || type > J.cPropertyChildChangePackage) return;
  const layout = type === J.cPropertyChildChangePackage ? "PropertyChildChangePackage" : "PropertyTextChangePackage";
  if (cbData < BODY + koffi.sizeof(layout)) return;
  const { vmID: _, AccessibleContextSource: source, ...rest } = koffi.decode(lpData, BODY, layout);
  post<JavaEvent>({ bridge, source, rest: Object.values(rest) });
}

const procedure = callback(
  "intptr (intptr, uint32, intptr, intptr)",
  (hwnd: number, message: number, wParam: number, lParam: number) => {
    if (message !== S.WM_COPYDATA) return user32.DefWindowProcW(hwnd, message, wParam, lParam);
    hear(wParam | 0, koffi.decode(BigInt(lParam), "COPYDATASTRUCT"));
    return 1;
  },
);

const instance = kernel32.GetModuleHandleW(null);
user32.RegisterClassW({ lpfnWndProc: procedure.address, hInstance: instance, lpszClassName: CLASS });
const ear = user32.CreateWindowExW(0, CLASS, "", 0, 0, 0, 0, 0, C.HWND_MESSAGE, 0, instance, null);
post<number>(ear);

runMessageLoop({
  command() {},
  stop() {
    user32.DestroyWindow(ear);
    user32.UnregisterClassW(CLASS, instance);
    procedure.release();
  },
});
