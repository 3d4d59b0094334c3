/**
 * LibreOffice builds a drop-down from a box with three parts: a field, a combo box that is never shown and has the label,
 * and a button that opens a window with the list. The field is shown only if the drop-down takes typing. Otherwise the
 * choice is drawn on the button, and told nowhere.
 */
import type { Node } from "../../streams/ports.js";
import type { Accessible, Basics } from "./accessible.js";
import { labelOf, tidy } from "./content.js";
import { has, R, S } from "./vocabulary.js";

const PARTS = [R.text, R.comboBox, R.toggleButton];

export interface DropDown {
  field: Accessible;
  combo: Accessible;
  button: Accessible;
}

export async function dropDownOf(box: Accessible, { role, states }: Basics): Promise<DropDown | undefined> {
  const mayBe = box.profile.buildsDropDowns && role === R.filler && has(states, S.horizontal);
  if (!mayBe || (await box.childCount()) !== PARTS.length) return undefined;
  const parts = await box.children();
  const roles = await Promise.all(parts.map((part) => part.role()));
  const [field, combo, button] = parts;
  return field && combo && button && String(roles) === String(PARTS) ? { field, combo, button } : undefined;
}

/** Makes a combo box of the node of such a box. Gives the parts that are left as its children. */
export async function asCombo(node: Node, { field, combo, button }: DropDown): Promise<Accessible[]> {
  const [own, label, typed = [], pressed = []] = await Promise.all([
    combo.name(),
    labelOf(combo),
    field.states(),
    button.states(),
  ]);
  const takesTyping = has(typed, S.showing);
  const isOpen = has(pressed, S.checked);
  const children = takesTyping ? [field] : [];
  Object.assign(node, {
    role: "combobox",
    name: own || label.name,
    states: [...(has(pressed, S.focused) ? ["focused"] : []), ...node.states, isOpen ? "expanded" : "collapsed"],
    actions: [isOpen ? "collapse" : "expand"],
    children: children.map(({ id }) => id),
    needsPointer: true,
    ...(takesTyping ? { split: true } : { drawsValue: true }),
  });
  const caption = node.name ? "" : tidy(await combo.description()).replace(/\.$/, "");
  if (caption) node.caption = caption;
  return children;
}

/** Such a list is all that its window holds, where the list of a filter has buttons beside it. */
export async function isDropDownList(cell: Accessible): Promise<boolean> {
  let isAboveList = false;
  for await (const each of cell.lineage()) {
    if (isAboveList && (await each.childCount()) > 1) return false;
    isAboveList ||= (await each.role()) === R.scrollPane;
  }
  return isAboveList;
}
