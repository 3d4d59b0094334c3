import { DeskError } from "../../../streams/errors.js";
import { isSecret, isWithheld, type View } from "../../../streams/mirror/view.js";
import { NODE_TEXT_CHARS } from "../../../streams/ports.js";
import type { DesktopCall } from "../call/call.js";
import { elementLabel } from "../render/lines.js";
import type { Found } from "../windows/look.js";

/** The most that is read of one element, and of all together. */
export const MAX_TEXT_CHARS = 4_000_000;

const mirroredText = ({ editable, value, name }: View): string =>
  editable || value !== undefined ? (value ?? "") : name;

/** Whether it has text to read of which the mirror holds only the start, or as of a terminal nothing. */
export function isPartlyMirrored(view: View): boolean {
  // A viewer loads the text of its pages in the background, and tells nothing of that.
  if (view.facts?.page && !view.name) return true;
  const isLong =
    view.length !== undefined || view.role === "terminal" || mirroredText(view).length >= NODE_TEXT_CHARS - 1;
  return isLong && !isSecret(view);
}

/** The element's own text, fetched where the mirror has only its start. With `cutAt` it goes on past that length. */
export async function wholeText(
  { desktop, signal }: DesktopCall,
  { mirror, view }: Found,
): Promise<{ text: string; cutAt?: number }> {
  if (isSecret(view)) return { text: "" };
  const mirrored = mirroredText(view);
  if (!isPartlyMirrored(view) || mirror.problem) return { text: mirrored };
  const text =
    (await desktop.backend.accessibility.text(mirror.window.id, view.id, MAX_TEXT_CHARS, signal)) ?? mirrored;
  const { textLimit } = mirror.tree?.node(view.id) ?? {};
  // The limit counts both characters of a line break that has two.
  const isAtLimit =
    textLimit !== undefined && text.length <= textLimit && text.length + text.split("\n").length >= textLimit;
  const isCut = isAtLimit || text.length >= MAX_TEXT_CHARS - 1;
  return isCut ? { text, cutAt: text.length } : { text };
}

export async function ownText(call: DesktopCall, found: Found): Promise<string> {
  return (await wholeText(call, found)).text;
}

export function refuseSecret(view: View): void {
  const label = elementLabel(view);
  if (view.states.includes("password"))
    throw new DeskError("blocked", `${label} is a password field, which is never read.`);
  if (isWithheld(view)) {
    throw new DeskError(
      "blocked",
      `${label} can't be told from a password field in this toolkit. The person can set "read_unmarked_fields" in deskwatch's config.`,
    );
  }
}
