/** Looking at archived frames. None of these touches the desktop. */
import { z } from "zod";
import { compare } from "../../../adapters/image/bitmap.js";
import { DeskError } from "../../../streams/errors.js";
import type { Rect } from "../../../streams/model.js";
import type { Archive } from "../../engine/archive/archive.js";
import { MAX_TURN } from "../../engine/archive/layout.js";
import type { Image } from "../kit/tool.js";
import { DISPLAY_PX, defineVistaTool, frames, inside, json, region, sessionId, sessionOf } from "./common.js";

const MAX_SAMPLES = 4096;

async function load(
  archive: Archive,
  turn: number,
  wanted: Rect | undefined,
): Promise<{ file: Buffer; size: Rect; area: Rect }> {
  const file = await archive.frame(turn);
  const size = await (await frames()).sizeOf(file).catch((cause) => {
    throw new DeskError("invalid", `The frame of turn ${turn} is no image. Use another turn.`, { cause });
  });
  return { file, size, area: inside(wanted, size) };
}

/** VISTA's games have several frames a turn. A desktop has one. */
function viewOf(index: number, turn: number, area: Rect): object {
  return { index, turn, frame: 0, available_frames: 1, available_frame_range: [0, 0], region: area };
}

export const inspect = defineVistaTool({
  name: "inspect",
  description: `Look at archived frames, or parts of them, scaled to ${DISPLAY_PX} pixels without smoothing: for small text, and for what is no longer on screen.`,
  input: z.object({
    question: z.string().min(1).max(1024).describe("What you want to find out."),
    views: z
      .array(z.object({ label: z.string().min(1).max(128), turn: z.int().min(0).max(MAX_TURN), region }))
      .min(1)
      .max(16)
      .describe("The frames to show, each with a label, a turn and a region if any."),
    session_id: sessionId,
  }),
  effect: "reads",
  async run(args, call) {
    const archive = await sessionOf(call, args.session_id);
    const views: object[] = [];
    const images: Image[] = [];
    for (const { turn, label, region: wanted } of args.views) {
      const { file, area } = await load(archive, turn, wanted);
      const { data, width, height } = await (await frames()).zoom(file, area, DISPLAY_PX);
      views.push({ ...viewOf(views.length + 1, turn, area), label, image_size: { width, height } });
      images.push({ data, mimeType: "image/png" });
    }
    return json(
      { visual_kind: "inspection", current_state_unchanged: true, view_count: views.length, views },
      ...images,
    );
  },
});

const samples = z.int().min(1).max(DISPLAY_PX).default(8).describe("Default 8.");

export const readPixels = defineVistaTool({
  name: "read_pixels",
  description: `The exact colours of an archived frame, at the centres of a grid of up to ${MAX_SAMPLES} equal cells.`,
  input: z.object({
    turn: z.int().describe("The frame's turn."),
    region,
    rows: samples,
    columns: samples,
    session_id: sessionId,
  }),
  effect: "reads",
  async run({ turn, rows, columns, ...args }, call) {
    if (rows * columns > MAX_SAMPLES)
      throw new DeskError("invalid", `${rows} rows of ${columns} are more than ${MAX_SAMPLES} samples. Ask for fewer.`);
    const { file, area } = await load(await sessionOf(call, args.session_id), turn, args.region);
    const { data } = await (await frames()).decode(file, area);
    const centres = (count: number, length: number): number[] =>
      Array.from({ length: count }, (_, cell) => Math.floor(((2 * cell + 1) * length) / (2 * count)));
    const colourAt = (pixel: number): number[] => [...data.subarray(pixel * 3, pixel * 3 + 3)];
    const rgb = centres(rows, area.height).map((y) =>
      centres(columns, area.width).map((x) => colourAt(y * area.width + x)),
    );
    return json({ ...viewOf(1, turn, area), rows, columns, sampling: "equal-bin-centers", rgb });
  },
});

export const compareFrames = defineVistaTool({
  name: "compare_frames",
  description: "How many pixels differ between two archived frames of one size, and the bounds of those.",
  input: z.object({
    before_turn: z.int().describe("The earlier frame's turn."),
    after_turn: z.int().describe("The later frame's turn."),
    region,
    tolerance: z.int().min(0).max(255).default(0).describe("By how much a colour channel may differ. Default 0."),
    session_id: sessionId,
  }),
  effect: "reads",
  async run({ before_turn, after_turn, tolerance, ...args }, call) {
    const archive = await sessionOf(call, args.session_id);
    const before = await load(archive, before_turn, args.region);
    const { file, size, area } = await load(archive, after_turn, args.region);
    const [was, now] = [before.size, size].map(({ width, height }) => `${width}x${height}`);
    if (was !== now)
      throw new DeskError(
        "invalid",
        `Turn ${before_turn} is ${was} and turn ${after_turn} is ${now}. Compare frames of one size.`,
      );
    const { decode } = await frames();
    const { count, bounds } = compare(await decode(before.file, area), await decode(file, area), tolerance);
    return json({
      session_id: archive.id,
      before_turn,
      after_turn,
      identical: count === 0,
      changed_pixels: count,
      changed_fraction: count / (area.width * area.height),
      tolerance,
      region: area,
      source_size: { width: size.width, height: size.height },
      changed_bounds: bounds && [bounds.x, bounds.y, bounds.x + bounds.width, bounds.y + bounds.height],
      meaning: "Pixels alone: they don't show whether an action did what was meant.",
    });
  },
});
