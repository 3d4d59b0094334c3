/** sway, through its IPC socket. */
import { once } from "node:events";
import { connect } from "node:net";
import { Subject } from "rxjs";
import { DeskError } from "../../streams/errors.js";
import type { Rect } from "../../streams/model.js";
import type { AdapterContext } from "../../streams/ports.js";
import { quote } from "../../streams/text.js";
import { answered, type Compositor, type Toplevel, unsupported } from "./compositor.js";

const MAGIC = "i3-ipc";
const HEADER_BYTES = MAGIC.length + 8;
const TYPES = { command: 0, subscribe: 2, tree: 4 };
const SCRATCHPAD = "__i3_scratch";

interface Container {
  id: number;
  name: string | null;
  /** Only a window has one. */
  pid?: number;
  app_id?: string | null;
  window?: number | null;
  window_properties?: { class?: string };
  /** It includes the borders, but not the title bar. `window_rect` is relative to it. */
  rect: Rect;
  window_rect: Rect;
  deco_rect: Rect;
  focused: boolean;
  visible?: boolean;
  fullscreen_mode: number;
  nodes: Container[];
  floating_nodes: Container[];
}

/** Floating windows lie over tiled ones, and are listed from the bottom. */
function toplevelsIn(node: Container, minimized = false): Toplevel[] {
  const { rect, window_rect: inner, deco_rect: bar } = node;
  if (node.pid === undefined) {
    const children = [...node.floating_nodes.toReversed(), ...node.nodes];
    return children.flatMap((child) => toplevelsIn(child, minimized || node.name === SCRATCHPAD));
  }
  const maximized = node.fullscreen_mode !== 0;
  const above = maximized ? 0 : bar.height;
  return [
    {
      key: `${node.id}`,
      title: node.name ?? "",
      className: node.app_id ?? node.window_properties?.class ?? "",
      pid: node.pid,
      rect: { ...rect, y: rect.y - above, height: rect.height + above },
      client: { ...inner, x: rect.x + inner.x, y: rect.y + inner.y },
      active: node.focused,
      shown: node.visible === true,
      minimized,
      maximized,
      xid: node.window ?? undefined,
    },
  ];
}

export async function openSway(path: string, { fail }: AdapterContext): Promise<Compositor> {
  const socket = connect(path);
  await once(socket, "connect");
  const changes$ = new Subject<void>();
  const waiting: ((reply: unknown) => void)[] = [];
  let unread = Buffer.alloc(0);
  socket.on("error", () => {});
  socket.on("end", () => fail(new DeskError("interrupted", "sway has ended its connection. Try again.")));
  socket.on("data", (data) => {
    unread = Buffer.concat([unread, data]);
    while (unread.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + unread.readUInt32LE(MAGIC.length);
      if (unread.length < end) return;
      // An event's type has its highest bit set.
      if (unread.readInt32LE(MAGIC.length + 4) < 0) changes$.next();
      else waiting.shift()?.(JSON.parse(unread.toString("utf8", HEADER_BYTES, end)));
      unread = unread.subarray(end);
    }
  });
  const ask = <T>(type: keyof typeof TYPES, payload = ""): Promise<T> => {
    const words = Buffer.from(new Uint32Array([Buffer.byteLength(payload), TYPES[type]]).buffer);
    socket.write(Buffer.concat([Buffer.from(MAGIC), words, Buffer.from(payload)]));
    return answered(new Promise((resolve) => waiting.push(resolve as (reply: unknown) => void)));
  };
  const command = async (key: string, ...commands: string[]): Promise<void> => {
    const results = await ask<{ error?: string }[]>("command", `[con_id=${Number(key)}] ${commands.join(", ")}`);
    const refusal = results.find(({ error }) => error)?.error;
    if (refusal) throw unsupported(`sway refused that: ${quote(refusal)}. Call windows to see how things stand.`);
  };
  const list = async (): Promise<Toplevel[]> => {
    const rank = ({ shown, maximized }: Toplevel): number => (shown ? 1 + Number(maximized) : 0);
    return toplevelsIn(await ask<Container>("tree")).sort((a, b) => rank(b) - rank(a));
  };
  await ask("subscribe", '["window", "workspace", "binding"]');
  return {
    name: "sway",
    changes$,
    list,
    listsOnlyWindows: true,
    arranging: {
      activate: (key) => command(key, "focus"),
      setRect: (key, { x, y, width, height }) =>
        command(key, "floating enable", `resize set ${width} px ${height} px`, `move absolute position ${x} ${y}`),
      async setState(key, state) {
        if (state === "minimized") return command(key, "move scratchpad");
        const minimized = (await list()).some((each) => each.key === key && each.minimized);
        const size = `fullscreen ${state === "maximized" ? "enable" : "disable"}`;
        return command(key, ...(minimized ? ["scratchpad show"] : []), size);
      },
      close: (key) => command(key, "kill"),
    },
    close: async () => void socket.destroy(),
  };
}
