/** The documents and lists whose far parts can only be searched by scrolling there and back, which the person sees. */

import type { Mirror } from "../../../streams/mirror/mirror.js";
import { type View, viewsWhere } from "../../../streams/mirror/view.js";
import type { Found } from "../windows/look.js";
import { type FarResult, type FarSearch, mayBeInRows, searchFar } from "./far.js";
import { asksForParagraph, mayBeInText, searchText } from "./far-text.js";
import type { Sought } from "./sought.js";

export const isTurned = ({ mirror, view }: Found): boolean =>
  !!view.paged || (view.rows !== undefined && !!mirror.tree?.node(view.id)?.scrollsBack);

/** Those in or below `top` that may hold what is sought. */
export function turnedIn(mirror: Mirror, top: View | undefined, sought: Sought): Found[] {
  return viewsWhere(top, (view) => isTurned({ mirror, view }))
    .map((view) => ({ mirror, view }))
    .filter((each) => (each.view.paged ? mayBeInText : mayBeInRows)(each, sought));
}

/** One of them is a document that has been loaded, and what is sought can hardly be anywhere else. */
export function meansDocument(turned: Found[], sought: Sought): boolean {
  return turned.some((each) => each.view.paged && each.view.children.length > 0 && asksForParagraph(each, sought));
}

export function searchTurned(search: FarSearch, container: Found): Promise<FarResult> {
  return container.view.paged ? searchText(search, container) : searchFar({ ...search, mayScroll: true }, container);
}
