import type { Toolkit } from "../../streams/ports/background.js";
import { childOf, classOf } from "./hwnd.js";

/** The text control of Windows 11's Notepad. The older Notepad has the same class at its top, and a plain edit control. */
const NOTEPAD_TEXT = ["NotepadTextBox", "RichEditD2DPT"];

const CLASSES: [Toolkit, RegExp][] = [
  ["win32-chromium", /^Chrome_WidgetWin_/],
  ["win32-gecko", /^Mozilla(Window|Dialog)Class$/],
  ["win32-gtk", /^gdk(Window|Surface)/],
  ["win32-tk", /^TkTopLevel$/],
  ["java", /^SunAwt(Frame|Dialog|Window)$/],
  ["libreoffice", /^SAL(SUB)?FRAME$/],
  ["console", /^ConsoleWindowClass$/],
  ["wpf", /^HwndWrapper\[/],
  [
    "xaml",
    /^(ApplicationFrameWindow|Windows\.UI\.Core\.CoreWindow|WinUIDesktopWin32WindowClass|CASCADIA_HOSTING_\w+)$/,
  ],
];

/** Tells the toolkit of a top-level window by its class, or by that of a child. */
export function toolkitOf(hwnd: number): Toolkit {
  if (NOTEPAD_TEXT.some((name) => childOf(hwnd, name))) return "notepad";
  const className = classOf(hwnd);
  return CLASSES.find(([, pattern]) => pattern.test(className))?.[0] ?? "win32";
}
