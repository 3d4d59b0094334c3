/** An action's effect as an archive may hold it: with nothing that the person or the agent could have typed. */
import { type View, walk, withheld } from "../../../streams/mirror/view.js";
import type { Change, EventBody } from "../../../streams/model.js";
import { cut, QUOTE_CHARS } from "../../../streams/text.js";
import { eventLines } from "../render/events.js";
import { plural } from "../render/lines.js";
import type { ArchivedTurn } from "./layout.js";

const MAX_LINES = 150;
/** Past those, this many events still get their first line: a dialog often opens after a long diff. */
const MAX_HEADLINES = 20;

/** A read-only text box, such as a calculator's display, says what the application says. */
function takesText({ role, states = [] }: Pick<Change, "role" | "states">): boolean {
  return role === "terminal" || states.includes("password") || (role === "textbox" && !states.includes("readonly"));
}

export interface Editables {
  /** The values of these fields are withheld. */
  fields: Set<string>;
  /** Their names too: a rich editor's content is elements. */
  content: Set<string>;
}

export function editablesIn(views: readonly (View | undefined)[]): Editables {
  const [fields, content] = [new Set<string>(), new Set<string>()];
  const visit = (view: View, parent: View): void => {
    if (view.editable || takesText(view)) fields.add(view.ref);
    if (fields.has(parent.ref) || content.has(parent.ref)) content.add(view.ref);
  };
  for (const view of views) if (view) walk(view, visit);
  return { fields, content };
}

/** Pixels don't tell a field from a label, so what OCR read counts as typed. */
export function safeName({ ref, name, ocr }: Pick<Change, "ref" | "name" | "ocr">, { content }: Editables): string {
  return ocr || content.has(ref) ? "" : cut(name, QUOTE_CHARS);
}

function safeWords(
  element: Pick<Change, "ref" | "name" | "hint" | "ocr">,
  editables: Editables,
): Pick<Change, "name" | "hint"> {
  return { name: safeName(element, editables), hint: editables.content.has(element.ref) ? undefined : element.hint };
}

function safeChange(change: Change, editables: Editables): Change {
  const { fields, content } = editables;
  // What was removed is in no view any more. Parents are listed first.
  const mayHaveBeenEditor = change.op === "removed" && change.role === "document";
  if (takesText(change) || mayHaveBeenEditor || change.was?.length !== undefined) fields.add(change.ref);
  if (change.parent && (fields.has(change.parent) || content.has(change.parent))) content.add(change.ref);
  const words = safeWords(change, editables);
  if (!fields.has(change.ref) && !content.has(change.ref)) return { ...change, ...words };
  const was = change.was && { states: change.was.states, length: change.was.length ?? change.was.value?.length };
  const safe = { ...withheld(change), ...words, was };
  return change.states?.includes("password") ? { ...safe, length: undefined } : safe;
}

export function safeDiff(events: readonly EventBody[], editables: Editables): NonNullable<ArchivedTurn["diff"]> {
  let room = MAX_LINES;
  let omitted = 0;
  const parts = events.flatMap((event) => {
    let safe = event;
    if (event.kind === "ui") safe = { ...event, changes: event.changes.map((change) => safeChange(change, editables)) };
    if (event.kind === "focus" && event.element)
      safe = { ...event, element: { ...event.element, ...safeWords(event.element, editables) } };
    // A notification is another program's, and may hold a message or a one-time code.
    if (event.kind === "announcement" && event.source === "notification") safe = { ...event, text: "" };
    const all = eventLines(safe);
    const lines = all.slice(0, room > 0 ? room : Number(room > -MAX_HEADLINES));
    omitted += all.length - lines.length;
    room -= lines.length;
    return lines.length > 0 ? [{ kind: event.kind, lines }] : [];
  });
  if (omitted > 0) parts.at(-1)?.lines.push(`and ${plural(omitted, "more line")}`);
  return parts;
}
