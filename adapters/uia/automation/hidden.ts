import { user32 } from "../hwnd.js";
import type { Description } from "./describe.js";
import { ancestorsOf, type Entry } from "./entries.js";
import { hasAria } from "./roles.js";

/** UI Automation calls it off screen whether it is hidden or scrolled away. What scrolling reaches says so. */
export function isHidden(window: number, entry: Entry, { role, states }: Description): boolean {
  if (role === "list" || role === "listitem") {
    const box = ancestorsOf(entry).find((above) => above.given?.role === "combobox");
    if (box) return box.given?.states.includes("collapsed") === true;
  }
  if (entry.page && hasAria(entry.element, "hidden")) return true;
  if (!states.includes("offscreen") || entry.element.rect || user32.IsIconic(window)) return false;
  const scrolls =
    entry.element.is("IsScrollItemPatternAvailable") || ["listitem", "treeitem", "row", "cell"].includes(role);
  return role === "menuitem" || !scrolls;
}
