/** Which toolkit takes which input in the background. docs/platforms.md says how each entry is known. */
import { hasCode } from "../../../streams/errors.js";
import type { Toolkit } from "../../../streams/ports/background.js";
import type { DesktopCall } from "../call/call.js";

/** `chord`: a key with Ctrl, Alt or Meta. `menu`: a click that opens a menu or a drop-down list. */
export type Sending = "click" | "menu" | "wheel" | "key" | "chord";

const IGNORES = "would ignore it";
const GRABS = "would take the keyboard from the person for as long as the menu is open";
const MISPLACES = "would take it for one at the place of the real pointer";
const POINTER = { click: IGNORES, menu: IGNORES, wheel: IGNORES };
const KEYS = { key: IGNORES, chord: IGNORES };

interface Traits {
  name: string;
  /** Says of each kind of input that the toolkit won't take why not. What is not listed is sent. */
  refuses: Partial<Record<Sending, string>>;
  /** Its own dialogs ignore a click that comes just after they have appeared, lest it was meant for something else. */
  wary?: true;
  /** It garbles keys that come fast, so they reach it slowly, and a paste is better. */
  slowKeys?: true;
  /** Some of its fields know no Ctrl+A, or have another letter for it in other languages. */
  lacksSelectAll?: true;
  /** No key is sure to paste in it, but it has a command for that. */
  pastesByCommand?: true;
}

export const TOOLKITS: Record<Toolkit, Traits> = {
  gtk3: { name: "GTK 3", refuses: { menu: GRABS } },
  gtk4: { name: "GTK 4", refuses: { ...POINTER, ...KEYS } },
  qt: { name: "Qt", refuses: { menu: GRABS, wheel: IGNORES } },
  chromium: { name: "Chromium", refuses: { menu: GRABS }, wary: true },
  gecko: { name: "Gecko", refuses: { menu: GRABS }, wary: true },
  xterm: { name: "xterm", refuses: KEYS },
  x11: { name: "An X11 program", refuses: { menu: GRABS } },
  win32: { name: "Win32", refuses: {}, lacksSelectAll: true },
  "win32-chromium": { name: "Chromium", refuses: { ...POINTER, ...KEYS }, wary: true },
  "win32-gecko": { name: "Gecko", refuses: {}, wary: true },
  "win32-gtk": { name: "GTK", refuses: POINTER },
  "win32-tk": { name: "Tk", refuses: KEYS, lacksSelectAll: true },
  java: { name: "Java", refuses: { click: MISPLACES, menu: MISPLACES, wheel: MISPLACES, ...KEYS } },
  libreoffice: { name: "LibreOffice", refuses: { chord: IGNORES }, lacksSelectAll: true },
  wpf: { name: "WPF", refuses: { ...POINTER, ...KEYS }, lacksSelectAll: true },
  xaml: { name: "XAML", refuses: { ...POINTER, ...KEYS }, lacksSelectAll: true },
  notepad: { name: "Windows 11's Notepad", refuses: { ...POINTER, ...KEYS }, slowKeys: true, lacksSelectAll: true },
  console: { name: "The console host", refuses: {}, pastesByCommand: true },
};

/** Undefined for a Wayland window, which doesn't tell its toolkit. */
export async function traitsOf({ desktop, signal }: DesktopCall, window: string): Promise<Traits | undefined> {
  try {
    return TOOLKITS[await desktop.backend.background.toolkit(window, signal)];
  } catch (error) {
    if (hasCode(error, "unsupported")) return undefined;
    throw error;
  }
}
