import { z } from "zod";
import { DeskError } from "../../../../streams/errors.js";
import type { Call } from "../../../engine/call/call.js";
import { runJob } from "../../../engine/pipeline/job.js";
import type { Snapshot } from "../../../engine/pipeline/record.js";
import type { Stage } from "../../../engine/pipeline/stage.js";
import { region } from "../../memory/common.js";

export const preview = {
  preview_region: region.describe("Show only this part. The whole frame is archived."),
  preview_format: z.enum(["jpeg", "png"]).default("jpeg"),
};

/** A job under VISTA's rules: any corner of the primary monitor stops it, and its result is its turn. */
export async function runArchived<T>(
  call: Call,
  tool: string,
  work: (stage: Stage) => Promise<T>,
): Promise<{ result: T; snapshot: Snapshot }> {
  const { result, archived } = await runJob(call, tool, (stage) => work(Object.assign(stage, { anyCorner: true })));
  if (archived && "record" in archived) return { result, snapshot: archived };
  throw new DeskError("interrupted", `The screen could not be archived afterwards. ${archived?.problem}`);
}
