/** The properties that a `WindowInfo` is made from. */
export const WINDOW_PROPERTIES = [
  "WM_CLASS",
  "WM_NAME",
  "WM_TRANSIENT_FOR",
  "_GTK_FRAME_EXTENTS",
  "_NET_FRAME_EXTENTS",
  "_NET_WM_NAME",
  "_NET_WM_PID",
  "WM_WINDOW_ROLE",
  "_NET_WM_STATE",
  "_NET_WM_VISIBLE_NAME",
  "_NET_WM_WINDOW_TYPE",
] as const;

export const MENUS = ["POPUP_MENU", "DROPDOWN_MENU", "MENU", "COMBO"] as const;
export const FURNITURE = ["DESKTOP", "DOCK", "TOOLTIP", "NOTIFICATION", "DND"] as const;
const WINDOW_TYPES = [...MENUS, ...FURNITURE, "DIALOG", "SPLASH"] as const;
export type WindowType = (typeof WINDOW_TYPES)[number];

export const ATOM_NAMES = [
  ...WINDOW_PROPERTIES,
  ...WINDOW_TYPES.map((type) => `_NET_WM_WINDOW_TYPE_${type}` as const),
  "ATOM",
  "CARDINAL",
  "CLIPBOARD",
  "CLIPBOARD_MANAGER",
  "COMPOUND_TEXT",
  "INCR",
  "INTEGER",
  "RESOURCE_MANAGER",
  "STRING",
  "TARGETS",
  "TEXT",
  "TIMESTAMP",
  "UTF8_STRING",
  "WM_CHANGE_STATE",
  "WM_DELETE_WINDOW",
  "WM_PROTOCOLS",
  "_DESKWATCH_KEYS",
  "_DESKWATCH_TIME",
  "_NET_ACTIVE_WINDOW",
  "_NET_CLIENT_LIST",
  "_NET_CLOSE_WINDOW",
  "_NET_CURRENT_DESKTOP",
  "_NET_MOVERESIZE_WINDOW",
  "_NET_SUPPORTING_WM_CHECK",
  "_NET_WM_DESKTOP",
  "_NET_WM_PING",
  "_NET_WM_STATE_FULLSCREEN",
  "_NET_WM_STATE_HIDDEN",
  "_NET_WM_STATE_MAXIMIZED_HORZ",
  "_NET_WM_STATE_MAXIMIZED_VERT",
  "_NET_WM_STATE_MODAL",
  "text/plain",
  "text/plain;charset=utf-8",
  "x-kde-passwordManagerHint",
] as const;

export type AtomName = (typeof ATOM_NAMES)[number];
