import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { DeskError } from "../../../../streams/errors.js";
import { quote } from "../../../../streams/text.js";
import type { Call } from "../../../engine/call/call.js";
import { guardChosenPath, whyNoWriting } from "../../../engine/call/writing.js";
import { lookingAt } from "../../../engine/windows/look.js";
import { windowNamed } from "../../../engine/windows/naming.js";
import { ageOf, captureAlone, toPng } from "../../../engine/windows/picture.js";
import { phrase } from "../../kit/shapes.js";
import { defineTool } from "../../kit/tool.js";
import { fromOriginal, windowId } from "./ids.js";

/** Of the pictures that were given no path. */
const KEPT_CAPTURES = 50;

function chosenPath(call: Call, path: string): string {
  guardChosenPath(call, "output_path");
  // So that a wrong path can't replace a document.
  if (!/\.png$/i.test(path)) throw new DeskError("invalid", `${quote(path)} is no PNG's name. End it in .png.`);
  return resolve(call.session.cwd, path);
}

async function ownPath({ core }: Call): Promise<string> {
  const folder = join(core.stateDir, "captures");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const kept = (await readdir(folder)).sort(new Intl.Collator("en", { numeric: true }).compare);
  await Promise.all(kept.slice(0, 1 - KEPT_CAPTURES).map((name) => rm(join(folder, name), { force: true })));
  return join(folder, `capture-${Date.now()}-${core.serials.next()}.png`);
}

export const captureWindow = defineTool({
  name: "capture_window",
  description:
    "Save a PNG of a window, frame included, even if it is covered. Gives its path, width and height. Its pixels are window_click's x and y.",
  input: z.object({
    window_id: windowId,
    output_path: phrase
      .optional()
      .describe(`Ends in .png. By default a file of which the last ${KEPT_CAPTURES} are kept.`),
  }),
  effect: "both",
  async run({ window_id, output_path }, call) {
    const chosen = output_path === undefined ? undefined : chosenPath(call, output_path);
    const window = fromOriginal(window_id);
    const { bitmap, old } = await lookingAt(call, { window }, async (there) => {
      const found = windowNamed(there, window);
      return { bitmap: await captureAlone(there, found), ...ageOf(found) };
    });
    const { data, width, height } = await toPng(bitmap);
    const not_saved = whyNoWriting(call);
    if (not_saved) {
      const text = JSON.stringify({ ok: true, path: null, width, height, old, not_saved });
      return { text, image: { data, mimeType: "image/png" } };
    }
    const path = chosen ?? (await ownPath(call));
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, data, { mode: 0o600 });
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      throw new DeskError("invalid", `${quote(path)} can't be written (${code}). Pass another output_path.`, { cause });
    }
    return { text: JSON.stringify({ ok: true, path, width, height, old }) };
  },
});
