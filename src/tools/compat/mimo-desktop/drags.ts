import { z } from "zod";
import { parseModifier } from "../../../../streams/chords.js";
import { DeskError } from "../../../../streams/errors.js";
import { planDrag, planStrokes, strokesMs } from "../../../engine/actions/drag.js";
import { MAX_RUN_MS } from "../../../engine/scheduler/scheduler.js";
import { shortText } from "../../mimo/common.js";
import { hwndOf } from "../../mimo/picture.js";
import { DELIVERED, defineDesktopAction, placeIn } from "./act.js";
import { button, pixel } from "./input.js";
import { take } from "./observations.js";

const near = pixel.max(8000);
const modifiers = z
  .array(z.enum(["ctrl", "shift", "alt"]))
  .max(3)
  .refine((names) => new Set(names).size === names.length, "each at most once")
  .meta({ uniqueItems: true, description: "Keys to hold." })
  .optional();

const milliseconds = (fallback: number, min: number, max: number, meaning: string): z.ZodDefault<z.ZodInt> =>
  z.int().min(min).max(max).default(fallback).describe(`${meaning} Default ${fallback}.`);

export const drag = defineDesktopAction({
  name: "desktop_drag",
  description: "Drag within the observed window's picture, through any via points. The person's Escape cancels it.",
  input: {
    from_x: near,
    from_y: near,
    to_x: near,
    to_y: near,
    via: z
      .array(z.object({ x: near, y: near }))
      .max(64)
      .optional()
      .describe("Points on the way."),
    button,
    modifiers,
    duration_ms: milliseconds(800, 100, 10_000, "For the whole way."),
  },
  async run(args, { window, act }) {
    const from = placeIn(window, args.from_x, args.from_y);
    const to = placeIn(window, args.to_x, args.to_y);
    const via = (args.via ?? []).map(({ x, y }) => placeIn(window, x, y));
    if ([...via, to].every(({ x, y }) => x === from.x && y === from.y)) {
      throw new DeskError("invalid", "This drag goes nowhere. Use desktop_click, or another end.");
    }
    const held = (args.modifiers ?? []).map(parseModifier);
    const gesture = { from, to, via, button: args.button, modifiers: held, durationMs: args.duration_ms };
    const { moves } = await act((call) => planDrag(call, gesture));
    return { hwnd: hwndOf(window), moves, button_released: true, ...DELIVERED };
  },
});

export const dragBetween = defineDesktopAction({
  name: "desktop_drag_between",
  description:
    "Drag from one observed window and drop in another. Observe the destination first, then the source with focus " +
    "and retain_previous. from_x and from_y are the source's pixels, to_x and to_y the destination's; both must be " +
    "uncovered. The person's Escape cancels it.",
  input: {
    destination_observation_id: shortText.describe("An observation of the window to drop in."),
    from_x: pixel,
    from_y: pixel,
    to_x: pixel,
    to_y: pixel,
    button,
    modifiers,
    duration_ms: milliseconds(1000, 100, 10_000, "For the way."),
    pickup_ms: milliseconds(150, 50, 2000, "The rest after the press."),
    drop_ms: milliseconds(300, 50, 2000, "The rest before the release."),
  },
  async run(args, { window, act }, call) {
    if (args.observation_id === args.destination_observation_id) {
      throw new DeskError("invalid", "Pass observations of two windows. Within one, use desktop_drag.");
    }
    const { window: destination } = take(call, args.destination_observation_id);
    const gesture = {
      from: placeIn(window, args.from_x, args.from_y),
      to: placeIn(destination, args.to_x, args.to_y),
      via: [],
      button: args.button,
      modifiers: (args.modifiers ?? []).map(parseModifier),
      durationMs: args.duration_ms,
      pickupMs: args.pickup_ms,
      dropMs: args.drop_ms,
    };
    const { moves, motion_ms } = await act((call) => planDrag(call, gesture), { destination });
    return {
      source_hwnd: hwndOf(window),
      destination_hwnd: hwndOf(destination),
      motion: { frames_sent: moves, frames_planned: moves, motion_elapsed_ms: motion_ms },
      button_released: true,
      modifiers_released: true,
      ...DELIVERED,
    };
  },
});

export const drawStroke = defineDesktopAction({
  name: "desktop_draw_stroke",
  description:
    "Draw lines in the observed window: the button is held along each path, whose points are pixels of the picture. " +
    "The person's Escape cancels it.",
  input: {
    paths: z
      .array(
        z
          .array(z.object({ x: pixel, y: pixel }))
          .min(2)
          .max(256),
      )
      .min(1)
      .max(32)
      .describe("The strokes, each a list of points."),
    button,
    step_px: z.int().min(1).max(20).default(2).describe("The longest single move. Default 2."),
    duration_ms: milliseconds(250, 50, 8000, "For each stroke."),
    gap_ms: milliseconds(80, 10, 1000, "Between two strokes."),
  },
  async run(args, { window, act }) {
    const paths = args.paths.map((path) => path.map(({ x, y }) => placeIn(window, x, y)));
    const strokes = {
      paths,
      button: args.button,
      stepPx: args.step_px,
      durationMs: args.duration_ms,
      gapMs: args.gap_ms,
    };
    // The original lets a drawing take as long as it is told to.
    const limitMs = MAX_RUN_MS + strokesMs(strokes);
    const { moves } = await act((call) => planStrokes(call, window, strokes), { limitMs });
    return { hwnd: hwndOf(window), strokes: paths.length, moves, button_released: true, ...DELIVERED };
  },
});
