/** What each kind of component is, and what can be done to it. */
import { clueOf } from "../../../streams/clues.js";
import { each, indexes, overlaps } from "../classic/item.js";
import { MAX_CHILDREN, unsupported } from "../tree.js";
import type { Reading, Subject } from "./components.js";
import { factsOf, labelsOf, readField, readSpinner } from "./fields.js";
import { roleOf } from "./roles.js";
import { readComboBox, readList, readTree } from "./rows.js";
import { headedTable, readTable } from "./table.js";

type Reader = (subject: Subject) => Promise<Reading>;

const ABSENT: Reading = { role: "group", name: "", hidden: true };

async function named({ calls, component, info }: Subject): Promise<Reading> {
  const { name, description } = info;
  const icon = name || description ? "" : await calls.icon(component.ref);
  const isAddress = /[/\\]|\.\w{3,4}$/.test(icon);
  const caption = name ? "" : description || (isAddress ? "" : icon);
  return { role: roleOf(info.role), name, caption, clue: isAddress ? clueOf({ file: icon }) : undefined };
}

/** Its action leaves the menu open, where a click would close it. Only the menus of a menu bar can be closed. */
async function closeMenus({ calls, component, info }: Subject): Promise<void> {
  const menu = await calls.parent(component.ref);
  if ((await calls.info(menu))?.role !== "menu") throw unsupported({ kind: "invoke" });
  await calls.select(menu, info.index);
}

async function readButton(subject: Subject): Promise<Reading> {
  const { calls, component, info } = subject;
  const inMenu = component.parent?.role === "popupmenu" && info.role !== "pushbutton";
  const kind = ["checkbox", "togglebutton"].includes(info.role)
    ? "toggle"
    : info.role === "radiobutton"
      ? "select"
      : "invoke";
  const press = async (): Promise<void> => {
    if (inMenu) await closeMenus(subject);
    if (!(await calls.press(component.ref))) throw unsupported({ kind });
  };
  return {
    ...(await named(subject)),
    ...(inMenu && { role: "menuitem" }),
    states: { checked: info.states.has("checked"), mixed: info.states.has("indeterminate") },
    does: { [kind]: info.hasAction && press },
    // If its action opens a modal dialog, the JVM's bridge answers nothing until that is closed.
    needsPointer: true,
  };
}

/** Its items are read in its popup, while that is open. */
async function readMenu(subject: Subject): Promise<Reading> {
  const { calls, component, info } = subject;
  const { ref, parent } = component;
  const expanded = info.states.has("checked");
  const expand = async (): Promise<void> => {
    await calls.press(ref);
    // Only an item that was once asked for in this way names the menu as its parent, which `closeMenus` needs.
    await each(indexes(0, Math.min(info.count, MAX_CHILDREN)), (index) => calls.child(ref, index));
  };
  return {
    ...(await named(subject)),
    states: { expanded, collapsed: !expanded },
    does: { expand, collapse: parent?.role === "menubar" && (() => calls.deselectAll(parent.ref)) },
    needsPointer: true,
  };
}

async function readRange(subject: Subject): Promise<Reading> {
  const { calls, component, info } = subject;
  return {
    role: roleOf(info.role),
    ...(await labelsOf(subject)),
    text: (await calls.number(component.ref, "Current"))?.toString(),
    facts: info.role === "slider" ? await factsOf(subject) : undefined,
  };
}

async function readGroup({ scene, component, info }: Subject): Promise<Reading> {
  return { role: roleOf(info.role), name: info.name, components: await scene.children(component) };
}

/** A tab holds its page, but is only as large as its own label. So the page is listed after the tabs. */
async function readTabs(subject: Subject): Promise<Reading> {
  const { scene } = subject;
  const { components: tabs = [], name, role } = await readGroup(subject);
  const titles = await each(tabs, async (tab) => (await scene.info(tab))?.name);
  const pages = await each(tabs, (tab) => scene.children(tab));
  // Without a name of its own, it takes that of the selected tab.
  return { role, name: titles.includes(name) ? "" : name, components: [...tabs, ...pages.flat()] };
}

async function readTab(subject: Subject): Promise<Reading> {
  const { calls, component, info } = subject;
  const { parent } = component;
  const selected = info.states.has("selected");
  return {
    ...(await named(subject)),
    // A tab has the states of the whole pane, so it doesn't tell whether it is disabled. A click finds that out.
    states: { selected, focused: selected && info.states.has("focused") },
    does: { select: parent && (() => calls.select(parent.ref, info.index)) },
    needsPointer: true,
  };
}

/** A combo box's popup and a table's header are read with their owners. */
async function readPopup(subject: Subject): Promise<Reading> {
  const { calls, component } = subject;
  return (await calls.info(await calls.parent(component.ref)))?.role === "combobox" ? ABSENT : readGroup(subject);
}

async function readPanel(subject: Subject): Promise<Reading> {
  return (await headedTable(subject.scene, subject.component)) ? ABSENT : readGroup(subject);
}

const readText: Reader = (subject) => readField(subject, { ref: subject.component.ref, info: subject.info });

const READERS = new Map<string, Reader>([
  ["checkbox", readButton],
  ["combobox", readComboBox],
  ["hyperlink", readButton],
  ["icon", named],
  ["label", named],
  ["list", readList],
  ["menu", readMenu],
  ["menuitem", readButton],
  ["pagetab", readTab],
  ["pagetablist", readTabs],
  ["panel", readPanel],
  ["passwordtext", readText],
  ["popupmenu", readPopup],
  ["progressbar", readRange],
  ["pushbutton", readButton],
  ["radiobutton", readButton],
  ["scrollbar", async () => ({ role: "scrollbar", name: "" })],
  ["slider", readRange],
  ["spinbox", readSpinner],
  ["table", readTable],
  ["text", readText],
  ["togglebutton", readButton],
  ["tree", readTree],
]);

export async function describe(subject: Subject): Promise<Reading> {
  const { scene, calls, component, info } = subject;
  if (component.parent && !info.states.has("showing")) {
    scene.prune(component);
    return { ...ABSENT, role: roleOf(info.role) };
  }
  const reading = await (READERS.get(info.role) ?? readGroup)(subject);
  const isGroup = reading.components !== undefined;
  const takesFocus = !isGroup && info.states.has("focusable") && !["text", "menuitem", "tab"].includes(reading.role);
  return {
    place: () => info.rect,
    ...reading,
    states: {
      ...reading.states,
      focused: (reading.states?.focused ?? false) || (info.states.has("focused") && !info.role.startsWith("pagetab")),
      disabled: !isGroup && !info.states.has("enabled"),
      offscreen: info.rect !== null && !overlaps(info.rect, await scene.viewOf(component)),
    },
    does: { focus: takesFocus && (() => calls.focus(component.ref)), ...reading.does },
  };
}
