/** What the `memory` and `vista` toolsets share: VISTA's argument types, and its shapes of results and failures. */

import { z } from "zod";
import { DeskError } from "../../../streams/errors.js";
import type { Rect } from "../../../streams/model.js";
import { safeJson } from "../../../streams/text.js";
import type { Archive } from "../../engine/archive/archive.js";
import { archiveOf } from "../../engine/archive/binding.js";
import { COORDINATE_SPACE, SESSION_ID } from "../../engine/archive/layout.js";
import type { Call } from "../../engine/call/call.js";
import { isConfined } from "../../engine/desktops/levels.js";
import type { ArchivedLook } from "../../engine/pipeline/record.js";
import type { Image, Reply, Tool } from "../kit/tool.js";

/** The longer side of a preview and of a view. */
export const DISPLAY_PX = 1600;

export const sessionId = z
  .string()
  .regex(SESSION_ID)
  .optional()
  .describe("Another session of this workspace. Default: the bound one.");
export const limit = (usual: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(1).max(100).default(usual).describe(`Default ${usual}.`);
export const region = z
  .object({ x: z.int().min(0), y: z.int().min(0), width: z.int().min(1), height: z.int().min(1) })
  .optional()
  .describe("In the frame's own pixels. Default: all of it.");

export interface Preview {
  preview_region?: Rect;
  preview_format?: "jpeg" | "png";
}

/** sharp is loaded by the first tool that needs a picture. */
export const frames = (): Promise<typeof import("../../../adapters/image/frames.js")> =>
  import("../../../adapters/image/frames.js");
export const recorder = (): Promise<typeof import("../../engine/pipeline/record.js")> =>
  import("../../engine/pipeline/record.js");

export function defineVistaTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  const fail = (error: Error): Reply => {
    const mayHaveActed = error instanceof DeskError && tool.effect === "changes" && error.delivered !== "no";
    return {
      text: error.message + (mayHaveActed ? " Input may have been sent: observe before you repeat it." : ""),
      isError: true,
    };
  };
  return { unknownArguments: "ignore", fail, ...tool };
}

/** Another session may have been written while more could be seen. */
export function guardOtherSession({ session }: Call, id: string | undefined): void {
  const settings = session.settings();
  const seesLess = isConfined(settings) || Object.values(settings.apps).includes("none");
  if (!seesLess || id === undefined || id === session.memory.writer?.archive.id) return;
  const message = "Another session may show applications that are off limits to this connection. Leave session_id out.";
  throw new DeskError("blocked", message, { delivered: "no" });
}

/** The bound session, or another one beside it. */
export function sessionOf(call: Call, id: string | undefined): Promise<Archive> {
  guardOtherSession(call, id);
  return archiveOf(call.session.memory, id);
}

export function json(value: object, ...more: (string | Image)[]): Reply {
  return { text: safeJson(value), more };
}

/** The region, or all of a frame of that size. */
export function inside(wanted: Rect | undefined, { width, height }: Rect): Rect {
  if (!wanted) return { x: 0, y: 0, width, height };
  if (wanted.x + wanted.width <= width && wanted.y + wanted.height <= height) return wanted;
  throw new DeskError(
    "invalid",
    `The region reaches outside the frame, which is ${width}x${height}. Pass a smaller one.`,
    { delivered: "no" },
  );
}

/** A new turn as VISTA gives it: its record, then a preview. `before` is a block that comes first. */
export async function snapshotReply(
  call: Call,
  { record, bitmap, timings }: ArchivedLook,
  args: Preview,
  before?: object,
): Promise<Reply> {
  const { preview_format: format = "jpeg" } = args;
  const lap = (await recorder()).stopwatch();
  const preview_region = inside(args.preview_region, bitmap.rect);
  const { data, width, height } = await (await frames()).preview(bitmap, preview_region, DISPLAY_PX, format);
  const archive = call.session.memory.writer?.archive;
  const described = {
    ...record,
    session_id: archive?.id,
    session_dir: archive?.dir,
    preview_width: width,
    preview_height: height,
    preview_region,
    coordinate_space: COORDINATE_SPACE,
    timings_ms: { ...timings, preview: lap() },
  };
  const image = { data, mimeType: `image/${format}` };
  return before ? json(before, safeJson(described), image) : json(described, image);
}
