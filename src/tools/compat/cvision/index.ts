/** The tools of sorinqu-org/cvision-mcp, as translations onto the core's actions. */

import { z } from "zod";
import { parseChords } from "../../../../streams/chords.js";
import { DeskError } from "../../../../streams/errors.js";
import { contains } from "../../../../streams/geometry.js";
import type { Window } from "../../../../streams/model.js";
import { fold, quote } from "../../../../streams/text.js";
import { splitCommandLine } from "../../../engine/actions/command-line.js";
import { planLaunch } from "../../../engine/actions/launch.js";
import { planClickOn } from "../../../engine/actions/pointer.js";
import { planPress } from "../../../engine/actions/press.js";
import { planType, planTypeInto } from "../../../engine/actions/typing.js";
import type { Call } from "../../../engine/call/call.js";
import type { Action } from "../../../engine/pipeline/action.js";
import type { ActionOptions } from "../../../engine/pipeline/perform.js";
import type { Plan } from "../../../engine/pipeline/plan.js";
import { actionStep, runStep } from "../../../engine/pipeline/run.js";
import { storyLines } from "../../../engine/render/events.js";
import { windowLabel } from "../../../engine/render/lines.js";
import { windowNamed } from "../../../engine/windows/naming.js";
import { routed } from "../../../engine/windows/routing.js";
import { listWindows, side } from "../../core/desktop.js";
import { checkLength } from "../../core/input.js";
import { button, phrase, toModifiers } from "../../kit/shapes.js";
import { defineTool, type Reply, type Toolset } from "../../kit/tool.js";
import { captureWindow } from "./capture.js";
import { fromOriginal, toOriginal, windowId } from "./ids.js";

const route = z
  .enum(["auto", "pattern", "background", "foreground"])
  .optional()
  .describe("For a window that refuses background input. foreground takes the mouse and the focus.");

function describe({ id, title, app, pid, rect, minimized, desktop }: Window): object {
  return { id: toOriginal(id), title, ...rect, process_name: app, pid, minimized, desktop };
}

/** One action on a window: in the background, unless the window has an isolated desktop's mouse and keyboard. */
async function act(
  call: Call,
  tool: string,
  args: { window_id: string; route?: ActionOptions["route"] },
  plan: (action: Action, window: string) => Promise<Plan>,
): Promise<Reply> {
  const window = fromOriginal(args.window_id);
  const there = await routed(call, { window }, "working");
  const route = args.route ?? (there.desktop.name ? "auto" : "background");
  const step = actionStep((action) => plan(action, window), { route, aim: { window } });
  const { result, events, within } = await runStep(call, tool, step);
  const { summary, verification, pixels, fields } = result;
  const changes = storyLines(events, within);
  return {
    text: JSON.stringify({ ok: true, message: summary, route: result.route, verification, pixels, ...fields, changes }),
  };
}

const list = defineTool({
  name: "list_windows",
  description: "List the open windows, topmost first, with id, position, size, process name and pid.",
  input: z.object({ filter_title: phrase.optional().describe("Part of a title, in any letter case.") }),
  effect: "reads",
  async run({ filter_title = "" }, call) {
    const { windows } = (await listWindows(call)).data;
    const wanted = windows.filter(({ title }) => fold(title).includes(fold(filter_title)));
    return { text: JSON.stringify(wanted.map(describe)) };
  },
});

const click = defineTool({
  name: "window_click",
  description: "Click in a window without moving the pointer or the focus. Says what changed, or that nothing did.",
  input: z.object({
    window_id: windowId,
    x: z.int().describe("From the window's left edge, frame included, as in capture_window's picture."),
    y: z.int().describe("From its top edge."),
    button,
    clicks: z
      .int()
      .refine((count) => count >= 1 && count <= 3, "Expected 1, 2 or 3")
      .default(1)
      .describe("1 to 3. Default 1."),
    route,
  }),
  effect: "changes",
  run: (args, call) =>
    act(call, "window_click", args, async (call, name) => {
      const window = windowNamed(call, name);
      const { rect } = window;
      const point = { x: rect.x + args.x, y: rect.y + args.y };
      const label = `${args.x},${args.y}`;
      if (!window.minimized && !contains(rect, point)) {
        const message = `${label} lies outside ${windowLabel(window)}, which is ${rect.width}x${rect.height}. Count from its top left corner.`;
        throw new DeskError("invalid", message);
      }
      return planClickOn(call, { point, window, named: true, label }, { button: args.button, count: args.clicks });
    }),
});

const type = defineTool({
  name: "window_type",
  description: "Type text, in any script, into the field that a window has the focus in, without activating it.",
  input: z.object({ window_id: windowId, text: z.string().describe("The text. A line break is Enter."), route }),
  effect: "changes",
  run(args, call) {
    checkLength(args.text);
    const { text } = args;
    // Here a line break is Enter and a tab is Tab, so such a text is for the window, not for one field.
    return act(call, "window_type", args, async (call, window) =>
      /[\r\n\t]/.test(text)
        ? planTypeInto(call, { text }, windowNamed(call, window), undefined, true)
        : planType(call, { window, text }),
    );
  },
});

const sendKey = defineTool({
  name: "window_send_key",
  description: "Press a key in a window without activating it.",
  input: z.object({
    window_id: windowId,
    key: phrase.describe("One character, or a name such as Enter, Escape, Tab, BackSpace, Space, Left or F5."),
    modifiers: z
      .array(z.enum(["ctrl", "shift", "alt"]))
      .optional()
      .describe("Held meanwhile."),
    route,
  }),
  effect: "changes",
  run(args, call) {
    const [chord, ...more] = parseChords(args.key === " " ? "Space" : args.key);
    if (!chord || more.length > 0) {
      throw new DeskError("invalid", `${quote(args.key, 30)} is not one key. For text use window_type.`);
    }
    const modifiers = toModifiers([...chord.modifiers, ...(args.modifiers ?? [])]);
    return act(call, "window_send_key", args, (call, window) => planPress(call, [{ ...chord, modifiers }], { window }));
  },
});

const launchIsolated = defineTool({
  name: "launch_isolated_app",
  description:
    "Start a program on an unseen desktop of its own, and give its window. The other tools work on that. The desktop ends with its last window.",
  input: z.object({
    command: phrase.describe("A program and its arguments, with quotes where needed. No shell reads it."),
    width: side.default(1920).describe("Of the desktop. Default 1920."),
    height: side.default(1080).describe("Default 1080."),
  }),
  effect: "changes",
  async run({ command: line, width, height }, call) {
    const [command, ...args] = splitCommandLine(line, process.platform === "win32" ? "windows" : "posix");
    if (!command) throw new DeskError("invalid", "command is empty. Name a program.");
    const step = actionStep((action) => planLaunch(action, { command, args }), { isolation: { width, height } });
    const window = (await runStep(call, "launch_isolated_app", step)).result.fields?.window as Window;
    return { text: JSON.stringify({ ok: true, pid: window.pid, window: describe(window) }) };
  },
});

export const cvisionToolset: Toolset = {
  tools: [list, captureWindow, click, type, sendKey, launchIsolated],
  resources: [],
};
