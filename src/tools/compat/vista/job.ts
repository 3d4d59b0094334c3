import { z } from "zod";
import { DeskError } from "../../../../streams/errors.js";
import type { Call } from "../../../engine/call/call.js";
import type { Job } from "../../../engine/pipeline/job.js";
import type { Snapshot } from "../../../engine/pipeline/record.js";
import { ownStep, runStep } from "../../../engine/pipeline/run.js";
import { region } from "../../memory/common.js";

export const preview = {
  preview_region: region.describe("Show only this part. The whole frame is archived."),
  preview_format: z.enum(["jpeg", "png"]).default("jpeg").describe("Default jpeg."),
};

/** A job under VISTA's rules: any corner of the primary monitor stops it, and its result is its turn. */
export async function runArchived<T>(
  call: Call,
  tool: string,
  work: (job: Job) => Promise<T>,
): Promise<{ result: T; snapshot: Snapshot }> {
  const { result, archived } = await runStep({ ...call, anyCorner: true }, tool, ownStep(work));
  if (archived && "record" in archived) return { result, snapshot: archived };
  throw new DeskError("interrupted", `The screen could not be archived afterwards. ${archived?.problem}`);
}
