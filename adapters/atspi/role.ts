/** An element's role, where its own number doesn't tell all. */
import type { Role } from "../../streams/model.js";
import type { Accessible, Basics } from "./accessible.js";
import { ownName } from "./content.js";
import type { Setting, Tree } from "./tree.js";
import { has, isEditable, MENUS, R, roleOf, S } from "./vocabulary.js";

const ROW_IN: Partial<Record<Role, Role>> = { tree: "treeitem", treeitem: "treeitem", list: "listitem", table: "cell" };

/** Qt gives a plain widget no window's role. */
export function rootRole({ window }: Tree, basics: Basics): Role {
  const role = roleOf(basics.role, basics.states);
  if (role === "alert") return "dialog";
  return role !== "group" ? role : window.kind === "dialog" ? "dialog" : "window";
}

/** The role, given where the element stands. */
export function roleIn(element: Accessible, basics: Basics, above?: Setting): Role {
  const { profile } = element;
  const role = roleOf(basics.role, basics.states);
  if (profile.inventsNames && basics.name === "GtkFileChooserWidget") return "dialog";
  if (profile.inventsNames && above?.role === "cell" && role === "group" && ownName(element, role, basics.name))
    return "text";
  // Swing gives each row as the label that draws it.
  const rowRole = profile.nestsCells && basics.role === R.label && above && ROW_IN[above.role];
  if (rowRole && has(basics.states, S.selectable)) return rowRole;
  if (above?.combo && role === "menu") return "list";
  if (above?.combo && (role === "menuitem" || role === "cell")) return "listitem";
  if (profile.nestsCells && basics.role === R.tableCell && above?.role === "treeitem") return "cell";
  // LibreOffice makes a field of each cell of a preview.
  if (profile.hostsForeignPanes && basics.role === R.text && above?.role === "table" && !isEditable(basics.states))
    return "cell";
  if (basics.role === R.page && profile.wordsInText) return "paragraph";
  if (profile.textInChildren && basics.role === R.label && !basics.name) return "group";
  // A page's label only holds its text and its control, and a drawing is no document.
  if (above?.inPage && (basics.role === R.label || basics.role === R.documentFrame)) return "group";
  const opensMenu = (above && MENUS.includes(above.role)) || (above?.inPage && has(basics.states, S.hasPopup));
  return profile.mergesSubmenus && basics.role === R.menu && opensMenu ? "menuitem" : role;
}
