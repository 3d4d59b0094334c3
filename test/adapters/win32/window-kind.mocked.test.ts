import { expect, it } from "vitest";
import { C } from "../../../adapters/win32/api/windows.js";
import { isSplash, kindOf, type Traits } from "../../../adapters/win32/window-kind.js";

const framed: Traits = {
  className: "App",
  title: "Title",
  style: C.WS_CAPTION,
  exStyle: 0,
  thickness: 300,
  active: false,
  ofActiveProgram: false,
  owner: "none",
};
const bare = { title: "", style: 0 };
const menu = { ...bare, exStyle: C.WS_EX_TOOLWINDOW | C.WS_EX_TOPMOST, ofActiveProgram: true };

it.each<[string, Partial<Traits>, string | undefined]>([
  ["a window without a title", { title: "" }, "normal"],
  ["a window that draws its own frame", { style: 0 }, "normal"],
  ["a message box without an owner", { className: "#32770" }, "dialog"],
  ["an owned window", { owner: "enabled" }, "dialog"],
  ["a palette", { exStyle: C.WS_EX_TOOLWINDOW, owner: "enabled" }, undefined],
  ["a palette that has the keyboard", { exStyle: C.WS_EX_TOOLWINDOW, active: true }, "normal"],
  ["a modal tool window", { exStyle: C.WS_EX_TOOLWINDOW, owner: "disabled" }, "dialog"],
  ["a tool window on the taskbar", { exStyle: C.WS_EX_TOOLWINDOW | C.WS_EX_APPWINDOW }, "normal"],
  ["the taskbar, even when active", { className: "Shell_TrayWnd", active: true }, undefined],
  ["the desktop", { className: "Progman", active: true }, undefined],
  ["a Chromium menu", { ...menu, className: "Chrome_WidgetWin_1" }, "popup"],
  ["a background program's toast", { ...menu, ofActiveProgram: false }, undefined],
  ["a Qt menu", { className: "Qt661QWindowPopupDropShadowSaveBits" }, "popup"],
  ["a Swing menu", { ...bare, className: "SunAwtWindow" }, "popup"],
  ["a tooltip", { ...menu, className: "tooltips_class32" }, undefined],
  ["a glowing border", { ...menu, thickness: 8 }, undefined],
  ["an overlay", { exStyle: C.WS_EX_LAYERED | C.WS_EX_TRANSPARENT }, undefined],
  ["a nameless surface", bare, undefined],
])("classifies %s", (_, traits, kind) => {
  expect(kindOf({ ...framed, ...traits })).toBe(kind);
});

it("takes a window without any frame for a splash screen, and not one that draws its own", () => {
  const styles = [C.WS_POPUP, C.WS_POPUP | C.WS_THICKFRAME, C.WS_POPUP | C.WS_MINIMIZEBOX, C.WS_CAPTION];
  expect(styles.map((style) => isSplash({ style, owner: "none" }))).toEqual([true, false, false, false]);
});
