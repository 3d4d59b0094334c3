/** Where the headings and pages of a long text begin, so that `read` can be asked for just that part. */
import { quote } from "../../../streams/text.js";
import type { Paragraph } from "../../engine/query/paragraphs.js";

const MAX_MARKS = 30;
const HEADING_CHARS = 60;

type Placed = Paragraph & { at: number };

function placed(marks: readonly Paragraph[], whole: string): Placed[] {
  const lines = `\n${whole}\n`;
  let from = 0;
  return marks.flatMap((mark) => {
    const at = lines.indexOf(`\n${mark.text}\n`, from);
    if (at >= 0) from = at + mark.text.length;
    return at < 0 ? [] : { ...mark, at };
  });
}

/** Of too many, these are the next ones after `start`, and of headings the highest levels first. */
function listed(what: string, marks: Placed[], start: number, line: (mark: Placed) => string): string[] {
  const ahead = marks.length > MAX_MARKS ? marks.filter(({ at, text }) => at + text.length > start) : marks;
  const shown = ahead.toSorted((a, b) => (a.level ?? 0) - (b.level ?? 0)).slice(0, MAX_MARKS);
  const others = marks.length > shown.length ? `, ${shown.length} of ${marks.length}` : "";
  return shown.length > 0
    ? [
        `${what} by offset${others}: ${shown
          .sort((a, b) => a.at - b.at)
          .map(line)
          .join("; ")}`,
      ]
    : [];
}

export function outlineLines(marks: readonly Paragraph[], whole: string, start: number): string[] {
  const all = placed(marks, whole);
  const heading = ({ at, text, level = 1 }: Placed): string =>
    `${at} ${"#".repeat(Math.min(level, 9))} ${quote(text, HEADING_CHARS)}`;
  return [
    ...listed(
      "headings",
      all.filter(({ level }) => level),
      start,
      heading,
    ),
    ...listed(
      "pages",
      all.filter(({ page }) => page),
      start,
      ({ at, page }) => `${at} page ${page}`,
    ),
  ];
}
