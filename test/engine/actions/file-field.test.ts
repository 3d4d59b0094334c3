/** File dialogs in the shapes that UI Automation gives, in a language whose words deskwatch doesn't know. */
import { expect, it } from "vitest";
import { isFileDialog, looksLikeFileDialog, nameField } from "../../../src/engine/actions/file-field.js";
import { Tree } from "../../../streams/mirror/tree.js";

function dialog(...children) {
  const nodes = [];
  const add = ([role, name, more = {}, ...inner]) => {
    const node = { id: `n${nodes.length}`, role, name, states: [], actions: [], ...more };
    nodes.push(node);
    node.children = inner.map(add);
    return node.id;
  };
  let serial = 0;
  const tree = new Tree(add(["dialog", "", {}, ...children]), () => `e${++serial}`);
  tree.apply({ nodes, gone: [] });
  return { tree, view: tree.view() };
}

const box = (name: string, automationId?: string, states = []) => [
  "textbox",
  name,
  { editable: true, automationId, states },
];
const files = ["list", "Kohteet", {}, ["listitem", "a.txt", {}, box("Name", "System.ItemNameDisplay", ["focused"])]];
const address = ["toolbar", "Osoite", { automationId: "1001" }];

it.each([
  ["to save", ["combobox", "Tiedostonimi:", { automationId: "FileNameControlHost" }, box("Tiedostonimi:", "1001")]],
  ["to open", ["combobox", "Tiedostonimi:", { automationId: "1148" }, box("Tiedostonimi:", "1148")]],
])("finds the field of Windows' dialog %s by its id, while a file's name has the focus", (_, field) => {
  const mirror = dialog(address, box("Haku", "SearchEditBox"), files, field);
  expect(isFileDialog(mirror)).toBe(true);
  expect(nameField(mirror)?.view.name).toBe("Tiedostonimi:");
});

it("finds none on Windows where no id fits, whichever field has the focus", () => {
  expect(nameField(dialog(address, files))).toBeUndefined();
  expect(nameField(dialog(address, box("Haku", "SearchEditBox", ["focused"])))).toBeUndefined();
});

it("takes the field with the focus in GTK's dialog, which has no ids", () => {
  expect(nameField(dialog(["dialog", "", {}, box("Nimi", undefined, ["focused"])]))?.view.name).toBe("Nimi");
});

it.each([
  ["Open File", 600, false, true],
  ["Choose a picture", 600, true, true],
  ["Choose a picture", 600, false, false],
  ["Discard changes?", 600, true, false],
  ["Save changes?", 600, true, false],
  ["Save changes", 150, true, false],
])("a dialog without a tree, %j, %d high, expected: %s, is for a file: %s", (title, height, isExpected, is) => {
  expect(looksLikeFileDialog({ title, client: { x: 0, y: 0, width: 800, height } }, isExpected)).toBe(is);
});
