/** All the paragraphs of a document that has only those in view as elements. */
import type { LookingCall } from "../call/call.js";
import { elementLabel } from "../render/lines.js";
import type { Found } from "../windows/look.js";
import { rowsByNumber } from "./moving.js";
import { MAX_TEXT_CHARS } from "./text.js";

/** A page takes some 50 ms, since the application has to show it. */
const READING_MS = 40_000;
const PER_CALL = 2000;

export interface Paragraph {
  text: string;
  /** Set for a heading. */
  level?: number;
  /** Set for the first on a slide, and for a page of a PDF file. */
  page?: number;
}

/** `gap` says what is missing, and the cure. `goesOn` is asked between two calls, and may end the reading sooner. */
export async function paragraphsOf(
  call: LookingCall,
  document: Found,
  goesOn?: () => Promise<boolean>,
): Promise<{ paragraphs: Paragraph[]; gap?: string }> {
  const paragraphs: Paragraph[] = [];
  const { clock } = call.core;
  const label = elementLabel(document.view);
  for (const deadline = clock.now() + READING_MS; clock.now() < deadline; ) {
    const grid = await rowsByNumber(call, document, paragraphs.length, PER_CALL);
    if (!grid)
      return {
        paragraphs,
        gap: `${label} gives only the part in view. Show its scroll bar or its slide pane, or use scroll`,
      };
    for (const [text = "", level, page] of grid.rows)
      paragraphs.push({ text, level: Number(level) || undefined, page: Number(page) || undefined });
    if (paragraphs.reduce((sum, { text }) => sum + text.length + 1, 0) > MAX_TEXT_CHARS)
      return { paragraphs, gap: `only the first ${MAX_TEXT_CHARS} characters of ${label} can be read` };
    if (paragraphs.length >= grid.total) return { paragraphs };
    if (goesOn && !(await goesOn())) break;
  }
  return { paragraphs, gap: `there was time for ${paragraphs.length} paragraphs of ${label}. Call again for more` };
}
