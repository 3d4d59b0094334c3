import { z } from "zod";
import { toDeskError } from "../../../streams/errors.js";
import { ABILITIES, type HelperStatus, type Monitor } from "../../../streams/ports.js";
import type { Call } from "../../engine/call/call.js";
import { plural, rectText, windowLine } from "../../engine/render/lines.js";
import { listed } from "../../engine/windows/naming.js";
import { everywhere } from "../../engine/windows/routing.js";
import type { ToolCall } from "../kit/call.js";
import { rect, window } from "../kit/shapes.js";
import { defineTool, type Reply } from "../kit/tool.js";

async function desktopOf({ desktop, signal }: Call): Promise<{ monitors: Monitor[]; problem?: string }> {
  try {
    const [monitors] = await Promise.all([desktop.backend.windows.monitors(signal), desktop.watcher.relist(signal)]);
    return { monitors };
  } catch (error) {
    return { monitors: [], problem: toDeskError(error).message };
  }
}

interface Isolated {
  name: string | undefined;
  monitors: Monitor[];
  problem?: string;
  windows: number;
  helpers: HelperStatus[];
}

async function isolatedOf(call: Call): Promise<Isolated> {
  const { name, backend } = call.desktop;
  return { name, ...(await desktopOf(call)), windows: listed(call).length, helpers: backend.helpers() };
}

async function run(_args: unknown, call: ToolCall): Promise<Reply> {
  const { core, desktop, session } = call;
  const { watcher, backend } = desktop;
  const { scheduler } = core;
  const { monitors, problem } = await desktopOf(call);
  const helpers = [...backend.helpers(), ...core.ocr.status()];
  const settings = session.settings();
  const problemWith = (port: string): string | undefined =>
    helpers.find(({ ports }) => ports.some((each) => each === port))?.problem ?? problem;
  const ports = ["windows", "accessibility", "input", "capture", "clipboard"];
  const mayAct = !session.readOnly && settings.allow_input;
  const compositor = problem ? undefined : await backend.windows.compositor?.(call.signal);
  const lacks = compositor?.lacks ?? {};
  const hasInput = !(lacks.pointer && lacks.keyboard);
  const capabilities = {
    ...Object.fromEntries(ports.map((port) => [port, problemWith(port) === undefined])),
    ...(compositor && { input: hasInput, ...Object.fromEntries(ABILITIES.map((each) => [each, !lacks[each]])) }),
    actions: mayAct && !problem,
    foreground: mayAct && settings.allow_foreground && !problem && (hasInput || !lacks.xwayland),
  };
  const deaf = watcher.mirrors.deaf.map(
    (id) => `Events from window ${id} are failing. It is scanned at each look until they are back.`,
  );
  const problems = [...new Set(ports.map(problemWith)), core.settingsProblem(), ...core.rules.problems, ...deaf].filter(
    (each) => each !== undefined,
  );
  const active = problem ? undefined : listed(call).find(({ id }) => id === watcher.list.active);
  const mirrors = core.desktops.all.flatMap((desktop) => desktop.watcher.mirrors.all);
  const desktops = await Promise.all(everywhere(call).slice(1).map(isolatedOf));
  const data = {
    version: core.version,
    platform: process.platform,
    backend: backend.name,
    ...(compositor && { compositor }),
    daemon: { pid: process.pid, uptime_s: Math.round(process.uptime()), clients: core.clients() },
    helpers,
    ...(active && { active_window: watcher.describe(active) }),
    monitors,
    desktops,
    capabilities,
    problems,
    activity: { ...core.activity(), queued: scheduler.queued },
    mirror: {
      windows: mirrors.length,
      nodes: mirrors.reduce((sum, { tree }) => sum + (tree?.size ?? 0), 0),
      ...core.reads,
    },
    streams: core.counters.read(),
    cursor: core.journal.cursor,
  };
  const streams = Object.entries(data.streams)
    .filter(([, { produced }]) => produced > 0)
    .map(([name, { produced, dropped }]) => {
      const losses = Object.entries(dropped).map(([why, count]) => `${count} ${why}`);
      return `${name} ${produced}${losses.length > 0 ? ` (${losses.join(", ")})` : ""}`;
    });
  const able = Object.entries(capabilities).map(([name, works]) => (works ? name : `no ${name}`));
  const lines = [
    `deskwatch ${data.version} on ${data.platform}${compositor ? ` (Wayland, ${compositor.name})` : ""}, pid ${process.pid}, up ${data.daemon.uptime_s} s, ${plural(data.daemon.clients, "client")}`,
    data.active_window ? windowLine(data.active_window) : "no active window",
    ...monitors.map(
      (each) => `monitor ${rectText(each.rect)} at ${Math.round(each.scale * 100)} %${each.primary ? " primary" : ""}`,
    ),
    ...desktops.map(
      ({ name, monitors, windows, problem }) =>
        `desktop ${name} ${monitors.map(({ rect }) => rectText(rect)).join(" ")}, ${problem ?? plural(windows, "window")}`,
    ),
    `capabilities: ${able.join(", ")}`,
    ...Object.entries(lacks).map(([ability, why]) => `no ${ability}: ${why}`),
    ...problems.map((each) => `problem: ${each}`),
    `activity: ${data.activity.state}${scheduler.queued > 0 ? `, ${scheduler.queued} waiting` : ""}${data.activity.person ? `, person ${data.activity.person}` : ""}`,
    `mirror: ${plural(data.mirror.windows, "window")}, ${plural(data.mirror.nodes, "node")}`,
    `streams: ${streams.join(", ") || "nothing yet"}`,
    `cursor ${data.cursor}`,
  ];
  return { text: lines.join("\n"), data: () => data };
}

export const status = defineTool({
  name: "status",
  description: "The active window, monitors, what works here, and the streams' counts.",
  input: z.object({}),
  output: z.looseObject({
    version: z.string(),
    platform: z.string(),
    daemon: z.looseObject({ pid: z.number(), uptime_s: z.number(), clients: z.number() }),
    helpers: z.array(z.looseObject({ name: z.string(), state: z.string(), restarts: z.number() })),
    active_window: window.optional(),
    monitors: z.array(z.looseObject({ rect, primary: z.boolean(), scale: z.number() })),
    desktops: z.array(z.looseObject({ name: z.string(), windows: z.number() })),
    capabilities: z.looseObject({}),
    problems: z.array(z.string()),
    activity: z.looseObject({ state: z.string(), queued: z.number() }),
    mirror: z.looseObject({ windows: z.number(), nodes: z.number() }),
    streams: z.looseObject({}),
    cursor: z.string(),
  }),
  effect: "reads",
  run,
});
