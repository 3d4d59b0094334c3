/** Clicks, keys, text, the wheel and a window's place. */

import { z } from "zod";
import { parseChords } from "../../../../streams/chords.js";
import { DeskError } from "../../../../streams/errors.js";
import { planClick, planScroll } from "../../../engine/actions/pointer.js";
import { planPress } from "../../../engine/actions/press.js";
import { checkText, planTypeInto } from "../../../engine/actions/typing.js";
import { planWindow } from "../../../engine/actions/window.js";
import { shortText } from "../../mimo/common.js";
import { hwndOf } from "../../mimo/picture.js";
import { DELIVERED, defineDesktopAction, GLIDE_MS, type Observed, placeIn } from "./act.js";
import { characters, type Fields } from "./define.js";

const TICK_GAP_MS = 30;

export const pixel = z.int().min(0).describe("In pixels of the observation's picture.");
export const button = z.enum(["left", "right", "middle"]).default("left").describe("Default left.");
const text = characters(2000).min(1).describe("Without line breaks or tabs: press those as keys.");

export const click = defineDesktopAction({
  name: "desktop_click",
  description: "Click a pixel of the observed window's picture. The window must be in front.",
  input: {
    x: pixel,
    y: pixel,
    button,
    count: z.int().min(1).max(2).default(1).describe("Default 1."),
  },
  async run({ x, y, button, count }, { window, act }) {
    const args = { ...placeIn(window, x, y), button, count, glideMs: GLIDE_MS };
    await act((call) => planClick(call, args));
    return { hwnd: hwndOf(window), ...DELIVERED };
  },
});

async function enter({ window, act }: Observed, text: string, method: "unicode" | "clipboard"): Promise<Fields> {
  if (/[\n\r\t]/.test(text)) {
    throw new DeskError("invalid", "The text holds a line break or tab. Use desktop_press_key for Enter and Tab.");
  }
  checkText(text);
  await act(async (call) => planTypeInto(call, { text, method, leaveOnClipboard: true }, window, undefined, true));
  const caveat =
    method === "clipboard"
      ? { clipboard_replaced: true }
      : { delivery_warning: "An input method may change typed text. Check it with desktop_verify_text." };
  return { hwnd: hwndOf(window), characters: [...text].length, method, ...caveat, ...DELIVERED };
}

export const typeText = defineDesktopAction({
  name: "desktop_type_text",
  description: "Type text where the observed window has its caret. Whether it arrived is not checked.",
  input: {
    text,
    method: z.enum(["unicode", "clipboard"]).default("unicode").describe("Default unicode. clipboard pastes it."),
  },
  run: (args, observed) => enter(observed, args.text, args.method),
});

export const pasteText = defineDesktopAction({
  name: "desktop_paste_text",
  description: "Put text on the clipboard, where it stays, and press Ctrl+V in the observed window.",
  input: { text },
  run: (args, observed) => enter(observed, args.text, "clipboard"),
});

export const pressKey = defineDesktopAction({
  name: "desktop_press_key",
  description: "Press one key or chord in the observed window.",
  input: { key: shortText.describe("Such as Enter, F5 or Ctrl+Shift+S.") },
  async run({ key }, { window, act }) {
    const chords = parseChords(key.replace(/\s*\+\s*/g, "+"));
    if (chords.length > 1) throw new DeskError("invalid", "key is one chord. Observe again before the next.");
    await act((call) => planPress(call, chords, { window: window.id }));
    return { hwnd: hwndOf(window), ...DELIVERED };
  },
});

export const scroll = defineDesktopAction({
  name: "desktop_scroll",
  description: "Turn the wheel over a pixel of the observed window's picture. The person's Escape cancels it.",
  input: {
    x: pixel,
    y: pixel,
    ticks: z
      .int()
      .min(-20)
      .max(20)
      .refine((ticks) => ticks !== 0, "must not be 0")
      .describe("Positive is up or right."),
    axis: z.enum(["vertical", "horizontal"]).default("vertical").describe("Default vertical."),
  },
  async run({ x, y, ticks, axis }, { window, act }) {
    const [forth, back] = axis === "vertical" ? (["up", "down"] as const) : (["right", "left"] as const);
    const wheel = { direction: ticks > 0 ? forth : back, ticks: Math.abs(ticks), gapMs: TICK_GAP_MS };
    const args = { ...placeIn(window, x, y), ...wheel, glideMs: GLIDE_MS };
    await act((call) => planScroll(call, args));
    return { hwnd: hwndOf(window), wheel_events: wheel.ticks, ...DELIVERED };
  },
});

const position = z.int().min(-32_768).max(32_767).describe("Of the top left corner, in screen pixels.");
const size = z.int().min(100).max(8000).describe("In pixels, with the frame.");

export const setWindowRect = defineDesktopAction({
  name: "desktop_set_window_rect",
  description: "Move and resize the observed window, in screen pixels with its frame, and say where it ended up.",
  input: { x: position, y: position, width: size, height: size },
  async run({ x, y, width, height }, { window, act }) {
    const move = { action: "move", window: window.id, x, y, width, height } as const;
    const fields = await act((call) => planWindow(call, move), { route: "pattern" });
    return { ...fields, outcome: fields.matched ? "geometry_verified" : "geometry_mismatch", observe_again: true };
  },
});
