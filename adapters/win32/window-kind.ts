import type { WindowInfo } from "../../streams/ports.js";
import { C } from "./api/windows.js";

/** What decides whether, and as what, a shown top-level window is listed. */
export interface Traits {
  className: string;
  title: string;
  style: number;
  exStyle: number;
  /** This is the length of the window's shorter side, in pixels. */
  thickness: number;
  active: boolean;
  /** It belongs to the process of the active window. */
  ofActiveProgram: boolean;
  owner: "none" | "enabled" | "disabled";
}

/** The taskbar, the desktop, the task switcher, tooltips, menus' shadows and Office's splash screen. */
const FURNITURE =
  /^(Shell_(Secondary)?TrayWnd|Progman|WorkerW|ForegroundStaging|MultitaskingViewFrame|XamlExplorerHostIslandWindow|SysShadow|MsoSplash|#32769)$|tooltip/i;

export const isBackground = (className: string): boolean => /^(Progman|WorkerW)$/.test(className);

/** The menus and drop-down lists of Win32, Explorer, Office, XAML, WinUI, Swing and Qt. */
const POPUP =
  /^(#32768|ComboLBox|DropDown|SunAwtWindow|Auto-Suggest Dropdown|Net UI Tool Window|Xaml_WindowedPopupClass|Microsoft\.UI\.Content\.PopupWindowSiteBridge)$|QWindowPopup/;

/** Thinner windows are the glowing borders of others, or mere anchors. */
export const MIN_THICKNESS = 16;

export function kindOf(traits: Traits): WindowInfo["kind"] | undefined {
  const { className, title, active, owner } = traits;
  const has = (flags: number): boolean => (traits.exStyle & flags) !== 0;
  const framed = (traits.style & C.WS_CAPTION) === C.WS_CAPTION;
  if (FURNITURE.test(className) || traits.thickness < MIN_THICKNESS) return undefined;
  if (!active && has(C.WS_EX_TRANSPARENT) && has(C.WS_EX_LAYERED)) return undefined;
  if (!active && POPUP.test(className)) return "popup";

  // A tool window counts while it has the keyboard or blocks its owner: there is no acting around it then.
  const needed = active || has(C.WS_EX_APPWINDOW) || (framed && owner === "disabled");
  if (!needed && (has(C.WS_EX_TOOLWINDOW | C.WS_EX_NOACTIVATE) || (!framed && !title))) {
    // Chromium, WPF and Windows Forms give their menus no class of their own.
    return traits.ofActiveProgram && has(C.WS_EX_TOPMOST) && !framed && !title ? "popup" : undefined;
  }
  return className === "#32770" || owner !== "none" || has(C.WS_EX_DLGMODALFRAME) ? "dialog" : "normal";
}

/** Windows has no mark for a splash screen. One has no title bar, no menu, and no way to resize or minimize it. */
export function isSplash({ style, owner }: Pick<Traits, "style" | "owner">): boolean {
  return owner === "none" && (style & (C.WS_DLGFRAME | C.WS_SYSMENU | C.WS_THICKFRAME | C.WS_MINIMIZEBOX)) === 0;
}
