/** Clicks, keys, text, the wheel and a window's place. */

import { z } from "zod";
import { parseChords } from "../../../../streams/chords.js";
import { DeskError } from "../../../../streams/errors.js";
import { planClick, planScroll } from "../../../engine/actions/pointer.js";
import { planPress } from "../../../engine/actions/press.js";
import { checkText, planTypeInto } from "../../../engine/actions/typing.js";
import { planWindow } from "../../../engine/actions/window.js";
import type { Call } from "../../../engine/call/call.js";
import type { Action } from "../../../engine/pipeline/action.js";
import type { Plan } from "../../../engine/pipeline/plan.js";
import { shortText } from "../../mimo/common.js";
import { hwndOf } from "../../mimo/picture.js";
import { act, DELIVERED, GLIDE_MS, placeIn } from "./act.js";
import { characters, defineDesktopTool, type Fields, observation_id } from "./define.js";
import { take } from "./observations.js";

const TICK_GAP_MS = 30;

export const pixel = z.int().min(0).describe("In pixels of the observation's picture.");
export const button = z.enum(["left", "right", "middle"]).default("left").describe("Default left.");
const text = characters(2000).min(1).describe("Without line breaks or tabs: press those as keys.");

export const click = defineDesktopTool({
  name: "desktop_click",
  description: "Click a pixel of the observed window's picture. The window must be in front.",
  input: z.object({
    observation_id,
    x: pixel,
    y: pixel,
    button,
    count: z.int().min(1).max(2).default(1).describe("Default 1."),
  }),
  effect: "changes",
  async run({ observation_id, x, y, ...press }, call) {
    const { window } = take(call, observation_id);
    const args = { ...placeIn(window, x, y), ...press, glideMs: GLIDE_MS };
    await act(call, { tool: "desktop_click", window, plan: (call) => planClick(call, args) });
    return { hwnd: hwndOf(window), ...DELIVERED };
  },
});

async function enter(
  call: Call,
  tool: string,
  id: string,
  text: string,
  method: "unicode" | "clipboard",
): Promise<Fields> {
  const { window } = take(call, id);
  if (/[\n\r\t]/.test(text)) {
    throw new DeskError("invalid", "The text holds a line break or tab. Use desktop_press_key for Enter and Tab.");
  }
  checkText(text);
  const plan = async (action: Action): Promise<Plan> =>
    planTypeInto(action, { text, method, leaveOnClipboard: true }, window, undefined, true);
  await act(call, { tool, window, plan });
  const caveat =
    method === "clipboard"
      ? { clipboard_replaced: true }
      : { delivery_warning: "An input method may change typed text. Check it with desktop_verify_text." };
  return { hwnd: hwndOf(window), characters: [...text].length, method, ...caveat, ...DELIVERED };
}

export const typeText = defineDesktopTool({
  name: "desktop_type_text",
  description: "Type text where the observed window has its caret. Whether it arrived is not checked.",
  input: z.object({
    observation_id,
    text,
    method: z.enum(["unicode", "clipboard"]).default("unicode").describe("Default unicode. clipboard pastes it."),
  }),
  effect: "changes",
  run: (args, call) => enter(call, "desktop_type_text", args.observation_id, args.text, args.method),
});

export const pasteText = defineDesktopTool({
  name: "desktop_paste_text",
  description: "Put text on the clipboard, where it stays, and press Ctrl+V in the observed window.",
  input: z.object({ observation_id, text }),
  effect: "changes",
  run: (args, call) => enter(call, "desktop_paste_text", args.observation_id, args.text, "clipboard"),
});

export const pressKey = defineDesktopTool({
  name: "desktop_press_key",
  description: "Press one key or chord in the observed window.",
  input: z.object({ observation_id, key: shortText.describe("Such as Enter, F5 or Ctrl+Shift+S.") }),
  effect: "changes",
  async run({ observation_id, key }, call) {
    const { window } = take(call, observation_id);
    const chords = parseChords(key.replace(/\s*\+\s*/g, "+"));
    if (chords.length > 1) throw new DeskError("invalid", "key is one chord. Observe again before the next.");
    await act(call, {
      tool: "desktop_press_key",
      window,
      plan: (call) => planPress(call, chords, { window: window.id }),
    });
    return { hwnd: hwndOf(window), ...DELIVERED };
  },
});

export const scroll = defineDesktopTool({
  name: "desktop_scroll",
  description: "Turn the wheel over a pixel of the observed window's picture. The person's Escape cancels it.",
  input: z.object({
    observation_id,
    x: pixel,
    y: pixel,
    ticks: z
      .int()
      .min(-20)
      .max(20)
      .refine((ticks) => ticks !== 0, "must not be 0")
      .describe("Positive is up or right."),
    axis: z.enum(["vertical", "horizontal"]).default("vertical").describe("Default vertical."),
  }),
  effect: "changes",
  async run({ observation_id, x, y, ticks, axis }, call) {
    const { window } = take(call, observation_id);
    const [forth, back] = axis === "vertical" ? (["up", "down"] as const) : (["right", "left"] as const);
    const wheel = { direction: ticks > 0 ? forth : back, ticks: Math.abs(ticks), gapMs: TICK_GAP_MS };
    const args = { ...placeIn(window, x, y), ...wheel, glideMs: GLIDE_MS };
    await act(call, { tool: "desktop_scroll", window, plan: (call) => planScroll(call, args) });
    return { hwnd: hwndOf(window), wheel_events: wheel.ticks, ...DELIVERED };
  },
});

const position = z.int().min(-32_768).max(32_767).describe("Of the top left corner, in screen pixels.");
const size = z.int().min(100).max(8000).describe("In pixels, with the frame.");

export const setWindowRect = defineDesktopTool({
  name: "desktop_set_window_rect",
  description: "Move and resize the observed window, in screen pixels with its frame, and say where it ended up.",
  input: z.object({ observation_id, x: position, y: position, width: size, height: size }),
  effect: "changes",
  async run({ observation_id, ...rect }, call) {
    const { window } = take(call, observation_id);
    const plan = (call: Call): Promise<Plan> => planWindow(call, { action: "move", window: window.id, ...rect });
    const fields = await act(call, { tool: "desktop_set_window_rect", window, plan, route: "pattern" });
    return { ...fields, outcome: fields.matched ? "geometry_verified" : "geometry_mismatch", observe_again: true };
  },
});
