/** One of the benchmark's jobs for each toolkit. */
import { expect, it } from "vitest";
import { inGtk4, inQt, inSwing } from "../bench/jobs/editors.js";
import { audit } from "../bench/jobs/office.js";
import { runJob } from "../bench/jobs/run.js";
import { checkIn, download } from "../bench/jobs/web.js";

it.each([audit, inGtk4, inQt, inSwing, download("chromium"), checkIn("firefox-esr")])(
  "$name",
  { timeout: 180_000 },
  async (job) => {
    const { result, said } = await runJob(job);
    expect(result, said.join("\n--\n").slice(-6000)).toBe("right");
    expect(said[0], "launch has answered with the splash screen").not.toMatch(
      /^launched .* "(win\d+|LibreOffice[ \d.]*)",/,
    );
  },
);
