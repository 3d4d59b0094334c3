/** The mirror's elements, as the original lists UI Automation's. */

import { DeskError } from "../../../../streams/errors.js";
import type { Freshness, Mirror } from "../../../../streams/mirror/mirror.js";
import type { View } from "../../../../streams/mirror/view.js";
import { wordingOf } from "../../../../streams/mirror/view.js";
import type { Role } from "../../../../streams/model.js";
import type { WindowInfo } from "../../../../streams/ports.js";
import { cut } from "../../../../streams/text.js";
import { inTime } from "../../../../streams/wait.js";
import type { Call } from "../../../engine/call/call.js";
import { windowLabel } from "../../../engine/render/lines.js";
import { problemOf } from "../../../engine/windows/look.js";

export const LIMITS = { nodes: 200, depth: 8 };
const NAME_CHARS = 500;
const READ_MS = 30_000;

/** UI Automation's control types. Any other role is a Group. */
const TYPES: Record<string, Role[]> = {
  Window: ["window", "dialog"],
  Document: ["document", "terminal"],
  ToolBar: ["toolbar"],
  StatusBar: ["status"],
  ToolTip: ["tooltip"],
  Button: ["button", "switch"],
  CheckBox: ["checkbox"],
  RadioButton: ["radio"],
  Hyperlink: ["link"],
  Edit: ["textbox"],
  ComboBox: ["combobox"],
  Slider: ["slider"],
  Spinner: ["spinbutton"],
  MenuBar: ["menubar"],
  Menu: ["menu"],
  MenuItem: ["menuitem"],
  Tab: ["tablist"],
  TabItem: ["tab"],
  Pane: ["tabpanel", "canvas"],
  List: ["list"],
  ListItem: ["listitem"],
  Tree: ["tree"],
  TreeItem: ["treeitem"],
  Table: ["table"],
  DataItem: ["row", "cell"],
  HeaderItem: ["columnheader", "rowheader"],
  Text: ["text", "heading", "paragraph", "alert"],
  Image: ["image"],
  ProgressBar: ["progressbar"],
};

export interface Placed {
  view: View;
  depth: number;
}

export interface Row {
  runtime_id: number[];
  name: string;
  name_truncated: boolean;
  control_type: string;
  automation_id: string;
  enabled: boolean;
  visible: boolean;
  /** Left, top, right and bottom, on the screen. */
  rect: number[];
  depth: number;
}

/** A ref is never given to another element, so its number can stand for the OS's identity. */
export const runtimeId = ({ ref }: View): number => Number(ref.slice(1));

export async function readTree(call: Call, window: WindowInfo, freshness: Freshness): Promise<Mirror> {
  const mirror = call.desktop.watcher.mirrors.use(window);
  if (!(await inTime(READ_MS, call.core.clock, call.signal, (signal) => mirror.ready(freshness, signal)))) {
    throw new DeskError("timeout", `${windowLabel(window)} was not read in ${READ_MS / 1000} s. Use desktop_observe.`);
  }
  const problem = problemOf(mirror);
  if (problem) throw problem;
  return mirror;
}

/** The window first, then level by level. Password fields are left out, and OCR's lines, which a row has no way to mark. */
export function breadthFirst({ view }: Mirror): Placed[] {
  const all = view ? [{ view, depth: 0 }] : [];
  for (const { view, depth } of all) {
    for (const child of view.children)
      if (!child.states.includes("password") && !child.ocr) all.push({ view: child, depth: depth + 1 });
  }
  return all;
}

export async function rowsOf({ desktop, signal }: Call, mirror: Mirror, elements: Placed[]): Promise<Row[]> {
  const ids = elements.map(({ view }) => view.id);
  const places = ids.length > 0 ? await desktop.backend.accessibility.locate(mirror.window, ids, signal) : [];
  return elements.map(({ view, depth }, at) => {
    const { x = 0, y = 0, width = 0, height = 0 } = places[at]?.rect ?? {};
    return {
      runtime_id: [runtimeId(view)],
      name: cut(wordingOf(view), NAME_CHARS),
      name_truncated: wordingOf(view).length > NAME_CHARS,
      control_type: Object.keys(TYPES).find((type) => TYPES[type]?.includes(view.role)) ?? "Group",
      automation_id: cut(mirror.tree?.node(view.id)?.automationId ?? "", NAME_CHARS),
      enabled: !view.states.includes("disabled"),
      visible: width > 0 && height > 0 && !view.states.includes("offscreen"),
      rect: [x, y, x + width, y + height],
      depth,
    };
  });
}
