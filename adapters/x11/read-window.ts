import { basename } from "node:path";
import type { Rect } from "../../streams/model.js";
import type { WindowInfo } from "../../streams/ports.js";
import { cut } from "../../streams/text.js";
import { executableOf } from "../linux/processes.js";
import { type AtomName, FURNITURE, MENUS, type WindowType } from "./atoms.js";
import { type Connection, windowId } from "./connection.js";

export const TITLE_CHARS = 2000;
const LOCAL_CLIENT_PID = 2;
export const VIEWABLE = 2;

export interface XWindow {
  info: WindowInfo;
  /** This is the window's frame, or the window itself if it has none. */
  top: number;
  viewable: boolean;
  fullscreen: boolean;
  /** It is false for panels, tooltips and the like. */
  listable: boolean;
  isBackground: boolean;
}

async function titleOf(x: Connection, window: number): Promise<string> {
  const [modern, legacy] = await Promise.all([x.property(window, "_NET_WM_NAME"), x.property(window, "WM_NAME")]);
  if (modern.data.length > 0) return modern.data.toString();
  if (legacy.type === x.atoms.COMPOUND_TEXT) {
    // The window manager has decoded it for the title bar.
    const shown = await x.property(window, "_NET_WM_VISIBLE_NAME");
    if (shown.type) return shown.data.toString();
  }
  return legacy.data.toString(legacy.type === x.atoms.UTF8_STRING ? "utf8" : "latin1");
}

/** The server's word comes first: a sandboxed program's own is a pid of another namespace. */
async function pidOf(x: Connection, window: number): Promise<number> {
  const ids = await x
    .extension("res")
    .then((res) =>
      x.call<{ value: number[] }[]>((done) => res.QueryClientIds([{ client: window, mask: LOCAL_CLIENT_PID }], done)),
    )
    .catch(() => []);
  return ids[0]?.value[0] || ((await x.words(window, "_NET_WM_PID"))[0] ?? 0);
}

/** `Org.xfce.mousepad` gives `mousepad`, and `notepad.exe` gives `notepad`. */
export function shortName(name: string): string {
  const plain = basename(name.toLowerCase()).replace(/\.(exe|py)$/, "");
  return /^[a-z]{2,3}(?:\.[\w-]+)+\.([a-z][\w-]*)$/.exec(plain)?.[1] ?? plain;
}

function grow(rect: Rect, [left = 0, right = 0, top = 0, bottom = 0]: number[], sign: 1 | -1): Rect {
  return {
    x: rect.x - sign * left,
    y: rect.y - sign * top,
    width: Math.max(1, rect.width + sign * (left + right)),
    height: Math.max(1, rect.height + sign * (top + bottom)),
  };
}

export async function readWindow(x: Connection, window: number, top: number): Promise<XWindow> {
  const [attributes, size, origin, title, pid, names, [owner], states, types, frame, shadow, role] = await Promise.all([
    x.ask("GetWindowAttributes", window),
    x.ask("GetGeometry", window),
    x.ask("TranslateCoordinates", window, x.root, 0, 0),
    titleOf(x, window),
    pidOf(x, window),
    x.property(window, "WM_CLASS"),
    x.words(window, "WM_TRANSIENT_FOR"),
    x.words(window, "_NET_WM_STATE"),
    x.words(window, "_NET_WM_WINDOW_TYPE"),
    x.words(window, "_NET_FRAME_EXTENTS"),
    x.words(window, "_GTK_FRAME_EXTENTS"),
    x.property(window, "WM_WINDOW_ROLE"),
  ]);
  const is = (type: WindowType): boolean => types.includes(x.atoms[`_NET_WM_WINDOW_TYPE_${type}`]);
  const has = (state: AtomName): boolean => states.includes(x.atoms[state]);
  const exe = await executableOf(pid);
  const [instance = "", className = ""] = cut(names.data.toString(), TITLE_CHARS).split("\0");
  const client = { x: origin.destX, y: origin.destY, width: size.width, height: size.height };
  const popup = attributes.overrideRedirect !== 0;
  const isMenu = (MENUS.some(is) || Boolean(owner)) && size.width > 1 && size.height > 1;
  return {
    top,
    viewable: attributes.mapState === VIEWABLE,
    fullscreen: has("_NET_WM_STATE_FULLSCREEN"),
    listable: !FURNITURE.some(is) && (!popup || isMenu),
    isBackground: is("DESKTOP"),
    info: {
      id: windowId(window),
      title: cut(title, TITLE_CHARS),
      app: shortName(className || instance || exe || ""),
      pid,
      ...(exe && { exe }),
      className,
      // A window manager that has died leaves its extents behind.
      rect: grow(grow(client, top === window ? [] : frame, 1), shadow, -1),
      client,
      kind: popup ? "popup" : owner || is("DIALOG") ? "dialog" : "normal",
      ...(owner ? { owner: windowId(owner) } : {}),
      // Our own labels have that type too, and no class.
      ...(is("NOTIFICATION") && className !== "" && { notification: true }),
      // Java gives a splash screen no type, and numbers it for a title.
      ...((is("SPLASH") || /^win\d+$/.test(title)) && { splash: true }),
      ...(role.data.toString() === "GtkFileChooserDialog" && { choosesFile: true }),
      modal: has("_NET_WM_STATE_MODAL"),
      minimized: has("_NET_WM_STATE_HIDDEN"),
      maximized: has("_NET_WM_STATE_MAXIMIZED_HORZ") && has("_NET_WM_STATE_MAXIMIZED_VERT"),
    },
  };
}
