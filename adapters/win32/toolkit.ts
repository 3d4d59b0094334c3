import type { Toolkit } from "../../streams/ports/background.js";

const CLASSES: [Toolkit, RegExp][] = [
  ["win32-chromium", /^Chrome_WidgetWin_/],
  ["win32-gtk", /^gdk(Window|Surface)/],
  ["win32-tk", /^TkTopLevel$/],
  ["libreoffice", /^SAL(SUB)?FRAME$/],
  ["wpf", /^HwndWrapper\[/],
  [
    "xaml",
    /^(ApplicationFrameWindow|Windows\.UI\.Core\.CoreWindow|WinUIDesktopWin32WindowClass|CASCADIA_HOSTING_\w+)$/,
  ],
];

/** Tells the toolkit by the class of a top-level window. */
export function toolkitOf(className: string): Toolkit {
  return CLASSES.find(([, pattern]) => pattern.test(className))?.[0] ?? "win32";
}
