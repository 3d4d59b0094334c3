/** A browser gives only the page of the tab in front. */
import type { Mirror } from "../../../streams/mirror/mirror.js";
import type { View } from "../../../streams/mirror/view.js";
import { elementLabel, plural } from "../render/lines.js";

const MAX_NAMED = 6;

/** The browser's own elements, and each page without what is in it. */
export function outsidePages(view: View | undefined): View[] {
  return view ? [view, ...(view.role === "document" ? [] : view.children.flatMap(outsidePages))] : [];
}

/** The page in front, and its address. Undefined if the window is no browser's. */
export function pageIn(mirror: Mirror): { view: View; url: string } | undefined {
  return outsidePages(mirror.view).flatMap((view) => {
    const url = view.role === "document" && mirror.tree?.node(view.id)?.url;
    return url ? { view, url } : [];
  })[0];
}

/** For an answer that says that something is not there. */
export function tabsNote(mirrors: readonly Mirror[]): string | undefined {
  const tabs = mirrors
    .filter(pageIn)
    .flatMap(({ view }) => outsidePages(view))
    .filter(({ role, states }) => role === "tab" && !states.includes("selected"));
  if (tabs.length === 0) return undefined;
  const named = tabs.slice(0, MAX_NAMED).map((tab) => elementLabel(tab));
  return `${plural(tabs.length, "tab")} in the background can't be searched until selected: ${named.join(", ")}`;
}
