/** The overlay's windows. They belong to the companion's thread. */
import type { Label, Monitor } from "../../../streams/ports.js";
import { cornerOf, linesOf } from "../../label.js";
import type { Veiled } from "../../veil.js";
import { C, gdi32, user32 } from "../api/windows.js";
import { type Scope, scoped } from "../ffi/scope.js";
import type { Edges } from "../hwnd.js";

const FONT_PX = 14;
const PADDING_PX = 7;
const OPACITY = 240;
const WHITE = 0xffffff;
const EX_STYLE = C.WS_EX_LAYERED | C.WS_EX_TRANSPARENT | C.WS_EX_TOPMOST | C.WS_EX_TOOLWINDOW | C.WS_EX_NOACTIVATE;

interface Shown extends Veiled {
  text: string;
  scale: number;
  /** The text's rectangle within the window. */
  box: Edges;
}

function useFont(scope: Scope, dc: number, scale: number): void {
  const size = -Math.round(FONT_PX * scale);
  const font = gdi32.CreateFontW(size, 0, 0, 0, C.FW_SEMIBOLD, 0, 0, 0, C.DEFAULT_CHARSET, 0, 0, 0, 0, "Segoe UI");
  const before = gdi32.SelectObject(dc, font);
  scope.own(font, () => gdi32.SelectObject(dc, before) && gdi32.DeleteObject(font));
}

export class Labels {
  private readonly byName = new Map<string, number>();
  private readonly shown = new Map<number, Shown>();
  /** Those that must be in no picture, and that Windows would not keep out of one. */
  private readonly exposed = new Set<number>();
  private veiled: number[] = [];

  constructor(private readonly createWindow: (exStyle: number) => number) {}

  show(name: string, label: Label, monitor: Monitor): void {
    const hwnd = this.byName.get(name) || this.create(label);
    this.byName.set(name, hwnd);
    const { scale } = monitor;
    const text = linesOf(label).join("\n");
    const padding = Math.round(PADDING_PX * scale);
    const box = { left: padding, top: padding, right: padding, bottom: padding };
    scoped((scope) => {
      const dc = scope.own(user32.GetDC(hwnd), (own) => user32.ReleaseDC(hwnd, own));
      useFont(scope, dc, scale);
      user32.DrawTextW(dc, text, -1, box, C.DT_NOPREFIX | C.DT_CALCRECT);
    });
    const [width, height] = [box.right + padding, box.bottom + padding];
    const { x, y } = cornerOf(label, monitor, { width });
    this.shown.set(hwnd, { text, colour: label.colour, scale, box, rect: { x, y, width, height } });
    user32.SetWindowPos(hwnd, C.HWND_TOPMOST, x, y, width, height, C.SWP_NOACTIVATE | C.SWP_SHOWWINDOW);
    // For window 0 this would repaint the whole desktop.
    if (hwnd) user32.InvalidateRect(hwnd, null, 0);
  }

  hide(name: string): void {
    user32.ShowWindow(this.byName.get(name) ?? 0, C.SW_HIDE);
  }

  /** Hides the exposed labels until `unveil`, and gives those that were up. */
  veil(): Veiled[] {
    this.veiled = [...this.exposed].filter((hwnd) => user32.IsWindowVisible(hwnd));
    for (const hwnd of this.veiled) user32.ShowWindow(hwnd, C.SW_HIDE);
    return this.veiled.flatMap((hwnd) => this.shown.get(hwnd) ?? []);
  }

  unveil(): void {
    const flags = C.SWP_NOACTIVATE | C.SWP_NOMOVE | C.SWP_NOSIZE | C.SWP_SHOWWINDOW;
    for (const hwnd of this.veiled.splice(0)) user32.SetWindowPos(hwnd, C.HWND_TOPMOST, 0, 0, 0, 0, flags);
  }

  /** Paints a label. Gives false for a window that is none. */
  paint(hwnd: number): boolean {
    const shown = this.shown.get(hwnd);
    if (!shown) return false;
    const { text, colour, scale, box } = shown;
    const painting = Buffer.alloc(C["sizeof(PAINTSTRUCT)"]);
    const blueFirst = ((colour & 0xff) << 16) | (colour & 0xff00) | (colour >> 16);
    scoped((scope) => {
      const dc = scope.own(user32.BeginPaint(hwnd, painting), () => user32.EndPaint(hwnd, painting));
      const whole = { left: 0, top: 0, right: box.right + box.left, bottom: box.bottom + box.top };
      user32.FillRect(dc, whole, scope.own(gdi32.CreateSolidBrush(blueFirst), gdi32.DeleteObject));
      useFont(scope, dc, scale);
      gdi32.SetTextColor(dc, WHITE);
      gdi32.SetBkMode(dc, C.TRANSPARENT);
      user32.DrawTextW(dc, text, -1, { ...box }, C.DT_NOPREFIX);
    });
    return true;
  }

  private create({ unpictured }: Label): number {
    const hwnd = this.createWindow(EX_STYLE);
    user32.SetLayeredWindowAttributes(hwnd, 0, OPACITY, C.LWA_ALPHA);
    // From Windows 10 2004 on, screenshots then show what lies under it.
    if (unpictured && !user32.SetWindowDisplayAffinity(hwnd, C.WDA_EXCLUDEFROMCAPTURE)) this.exposed.add(hwnd);
    return hwnd;
  }
}
