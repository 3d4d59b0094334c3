/**
 * What runs inside KWin. A script can call out over D-Bus but can't be called, so it keeps one call of `exchange` open:
 * the argument is its last answer, and the reply its next request. Plasma 6 renamed `client` to `window`.
 */
export const KWIN_PATH = "/deskwatch";
export const KWIN_INTERFACE = "org.deskwatch.KWin";

export function kwinScript(service: string): string {
  return `
const plasma6 = typeof workspace.windowList === "function";
const all = () => (plasma6 ? workspace.windowList() : workspace.clientList());
const active = plasma6 ? "activeWindow" : "activeClient";
const call = (...args) => callDBus(${JSON.stringify(service)}, "${KWIN_PATH}", "${KWIN_INTERFACE}", ...args);
const keyOf = (window) => String(window.internalId);
const round = (r) => ({ x: Math.round(r.x), y: Math.round(r.y), width: Math.round(r.width), height: Math.round(r.height) });

function describe(window) {
  const rect = round(window.frameGeometry);
  // The buffer lacks KWin's decorations and has the application's own shadow.
  const buffer = round(window.bufferGeometry);
  const inner = buffer.width > rect.width ? rect : buffer;
  const room = round(workspace.clientArea(KWin.MaximizeArea, window));
  const here = plasma6 ? window.desktops.some((each) => each === workspace.currentDesktop) : window.desktop === workspace.currentDesktop;
  const ordinary = window.normalWindow || window.dialog || window.utility;
  return {
    key: keyOf(window),
    title: window.caption,
    className: String(window.resourceClass),
    pid: Math.max(0, window.pid),
    rect: rect,
    client: inner,
    active: window.active,
    shown: !window.minimized && !window.hidden && (window.onAllDesktops || here),
    minimized: window.minimized,
    maximized: window.fullScreen || (rect.width >= room.width && rect.height >= room.height),
    owner: window.transientFor ? keyOf(window.transientFor) : undefined,
    kind: window.popupWindow && window.transientFor ? "popup" : ordinary && !window.popupWindow ? undefined : "furniture",
    notification: window.notification || window.criticalNotification || undefined,
    xid: window.windowId || undefined,
  };
}

const requests = {
  wait() {},
  list: () => Array.from(all()).filter((each) => !each.desktopWindow && !each.deleted).sort((a, b) => b.stackingOrder - a.stackingOrder).map(describe),
  pointer: () => ({ x: Math.round(workspace.cursorPos.x), y: Math.round(workspace.cursorPos.y) }),
  activate(window) {
    window.minimized = false;
    workspace[active] = window;
  },
  setRect(window, rect) {
    window.frameGeometry = rect;
  },
  setState(window, state) {
    const wasMinimized = window.minimized;
    window.minimized = state === "minimized";
    if (state === "maximized" || (state === "normal" && !wasMinimized)) window.setMaximize(state === "maximized", state === "maximized");
  },
  close: (window) => window.closeWindow(),
};

function serve(text) {
  const request = JSON.parse(text);
  const answer = {};
  try {
    answer.value = requests[request.name](Array.from(all()).find((each) => keyOf(each) === request.key), request.argument);
  } catch (error) {
    answer.error = String(error);
  }
  call("exchange", JSON.stringify(answer), serve);
}

const changed = () => call("changed");
function follow(window) {
  for (const name of ["captionChanged", "frameGeometryChanged", "minimizedChanged", "stackingOrderChanged"]) {
    if (window[name]) window[name].connect(changed);
  }
}
const noun = plasma6 ? "window" : "client";
Array.from(all()).forEach(follow);
workspace[noun + "Added"].connect(follow);
for (const name of [noun + "Added", noun + "Removed", noun + "Activated", "currentDesktopChanged"]) workspace[name].connect(changed);
call("exchange", "{}", serve);
`;
}
