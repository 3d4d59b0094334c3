/** Java's words in ours. */
import type { Role } from "../../../streams/model.js";

/** By Java's English name, less its spaces. All others are groups. */
const ROLES = new Map<string, Role>([
  ["alert", "alert"],
  ["canvas", "canvas"],
  ["checkbox", "checkbox"],
  ["columnheader", "columnheader"],
  ["hyperlink", "link"],
  ["icon", "image"],
  ["internalframe", "window"],
  ["label", "text"],
  ["listitem", "listitem"],
  ["menu", "menuitem"],
  ["menubar", "menubar"],
  ["menuitem", "menuitem"],
  ["pagetab", "tab"],
  ["pagetablist", "tablist"],
  ["paragraph", "paragraph"],
  ["popupmenu", "menu"],
  ["progressbar", "progressbar"],
  ["pushbutton", "button"],
  ["radiobutton", "radio"],
  ["rowheader", "rowheader"],
  ["scrollbar", "scrollbar"],
  ["separator", "separator"],
  ["slider", "slider"],
  ["statusbar", "status"],
  ["togglebutton", "button"],
  ["toolbar", "toolbar"],
  ["tooltip", "tooltip"],
]);

export const roleOf = (java: string): Role => ROLES.get(java) ?? "group";

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', nbsp: " " };
const BREAKS = /<\/?(br|p|div|li|tr|td|th|h\d)\b[^<>]*>/gi;

/** Swing draws a text that starts with `<html>` as a page, and gives its source as the name. That may be cut in a tag. */
export function withoutMarkup(text: string): string {
  if (!/^<html>/i.test(text)) return text;
  return text
    .replace(/<style\b[^<]*/gi, "")
    .replace(BREAKS, " ")
    .replace(/<[a-z/!][^<>]*(>|$)/gi, "")
    .replace(/&(?:#(\d{1,5})|([a-z]{2,4}));/g, (entity, code?: string, name = "") =>
      code ? String.fromCodePoint(Number(code)) : (ENTITIES[name] ?? entity),
    )
    .replace(/\s+/g, " ")
    .trim();
}
