import type { Node } from "../../../streams/ports.js";
import type { Found } from "../windows/look.js";

/** The innermost document around the element, so a frame's and not that of the page which holds the frame. */
export function pageAround({ mirror, view }: Found): Node | undefined {
  return mirror.tree?.ancestors(view.id).find(({ role }) => role === "document");
}
