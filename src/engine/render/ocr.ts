import type { OcrPage } from "../../../streams/ports.js";
import { plural } from "./lines.js";

export type OcrGaps = Pick<OcrPage, "unread" | "dropped">;

/** What a reading lacks, and how to get it. `subject` comes before "no time". */
export function ocrNotes({ unread, dropped }: OcrGaps, subject = ""): string[] {
  return [
    unread > 0 && `incomplete: ${subject}no time for ${plural(unread, "more line")}. Call again to go on`,
    dropped > 0 && `incomplete: ${plural(dropped, "shape")} too many to read. Call ocr with a smaller region`,
  ].filter((note) => note !== false);
}
