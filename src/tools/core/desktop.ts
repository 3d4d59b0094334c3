/** Windows, the clipboard and starting programs. */

import { z } from "zod";
import { DeskError } from "../../../streams/errors.js";
import type { Window } from "../../../streams/model.js";
import { CLIPBOARD_CHARS } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";
import { planLaunch } from "../../engine/actions/launch.js";
import { planWindow, WINDOW_ACTIONS } from "../../engine/actions/window.js";
import type { Call } from "../../engine/call/call.js";
import { MAIN } from "../../engine/desktops/desktops.js";
import { CLIPBOARD } from "../../engine/desktops/levels.js";
import { onDesktop, plural, rectText, windowLine } from "../../engine/render/lines.js";
import { mirroring } from "../../engine/windows/look.js";
import { ignores, listed, refuseIgnored, windowsNamed } from "../../engine/windows/naming.js";
import { everywhere, relistAll, routed } from "../../engine/windows/routing.js";
import { actionResult, desktopArgument, phrase, rect, window, windowArgument } from "../kit/shapes.js";
import { defineAction, type StepResult, type StepTool } from "./define.js";

/** A tool with one `action` that only reads, and so takes no queue. */
function withReading<Args extends { action: string }>(
  tool: StepTool,
  action: string,
  read: (args: Args, call: Call) => Promise<StepResult>,
): StepTool {
  return {
    ...tool,
    effect: "both",
    toStep: (args: Args, among) =>
      args.action === action ? { run: (call) => read(args, call) } : tool.toStep(args as never, among),
    async run(args, call) {
      if (args.action !== action) return tool.run(args, call);
      const { text, data } = await read(args as Args, call);
      return { text, data: () => data };
    },
  };
}

export async function listWindows(call: Call, name?: string): Promise<StepResult & { data: { windows: Window[] } }> {
  await relistAll(call);
  return mirroring(call, async () => {
    const windows = everywhere(call).flatMap((there) => {
      const wanted = name === undefined ? undefined : windowsNamed(there, name).map(({ id }) => id);
      const shell = wanted ? (there.desktop.watcher.list.shell ?? []) : [];
      return [...listed(there), ...shell]
        .filter(({ id }) => wanted?.includes(id) ?? true)
        .map((each) => there.desktop.watcher.describe(each));
    });
    const lines = windows.map((each) => `${windowLine(each)} ${rectText(each.rect)}`);
    const { watcher } = call.core.desktops.main;
    const parts = name === undefined ? (watcher.list.shell ?? []).filter((each) => !ignores(call, each)) : [];
    const shell =
      parts.length > 0 ? `\nshell: ${parts.map(({ id, title }) => `${id} ${quote(title)}`).join(", ")}` : "";
    return { text: (lines.join("\n") || "no windows") + shell, data: { windows } };
  });
}

const pixels = (min: number): z.ZodOptional<z.ZodInt> => z.int().min(min).max(32_767).optional();

export const windows = withReading<{ action: string; window?: string }>(
  defineAction({
    name: "windows",
    description:
      "List the open windows, topmost first; or focus, move, resize, minimize, maximize, restore or close one.",
    input: z.object({
      action: z
        .enum(["list", ...WINDOW_ACTIONS])
        .default("list")
        .describe("Default list."),
      window: windowArgument,
      x: pixels(-32_768).describe("For move, frame included. What is left out stays."),
      y: pixels(-32_768).describe("For move."),
      width: pixels(1).describe("For move."),
      height: pixels(1).describe("For move."),
    }),
    output: actionResult.partial().extend({
      windows: z.array(window).optional(),
      requested: rect.optional(),
      actual: rect.optional(),
      matched: z.boolean().optional(),
    }),
    toPlan({ action, ...args }) {
      if (action === "move" && [args.x, args.y, args.width, args.height].every((each) => each === undefined)) {
        throw new DeskError("invalid", "move needs at least one of x, y, width and height.");
      }
      return (call) => planWindow(call, { ...args, action: action as Exclude<typeof action, "list"> });
    },
  }),
  "list",
  (args, call) => listWindows(call, args.window),
);

export const clipboard = withReading(
  defineAction({
    name: "clipboard",
    description: "Get or set the clipboard's text.",
    input: z.object({
      action: z.enum(["get", "set"]).default("get").describe("Default get."),
      text: z.string().max(CLIPBOARD_CHARS).optional().describe("For set."),
      desktop: desktopArgument,
    }),
    output: actionResult.partial().extend({ text: z.string().optional() }),
    toPlan({ text }) {
      if (text === undefined) throw new DeskError("invalid", "set needs text.");
      return async (call) => ({
        verb: "clipboard",
        application: CLIPBOARD,
        summary: () => `put ${plural([...text].length, "character")} on the clipboard${onDesktop(call.desktop.name)}`,
        pattern: (delivery) => delivery.send(() => call.desktop.backend.clipboard.setText(text, call.signal)),
        fields: () => ({ text }),
      });
    },
  }),
  "get",
  async ({ text: given, desktop: name }: { action: string; text?: string; desktop?: string }, call) => {
    if (given) throw new DeskError("invalid", 'To put text on the clipboard, pass action "set".');
    refuseIgnored(call, CLIPBOARD);
    const { desktop, signal } = await routed(call, { desktop: name }, "working");
    const text = await desktop.backend.clipboard.getText(signal);
    return {
      text: (text === null ? "the clipboard holds no text" : quote(text, CLIPBOARD_CHARS)) + onDesktop(desktop.name),
      data: { text: text ?? "" },
    };
  },
);

/** The width or height of an isolated desktop. */
export const side = z.int().refine((pixels) => pixels >= 200 && pixels <= 8192, "Expected 200 to 8192 pixels");

export const launch = defineAction({
  name: "launch",
  description: "Start a program, with no shell. Answers with its window's content.",
  input: z.object({
    command: phrase.min(1).describe("A program or its Start menu name, a file or a URL. No args."),
    args: z.array(z.string().max(32_000)).max(256).default([]).describe("Its arguments."),
    cwd: phrase.optional().describe("Its working folder."),
    isolated: z.boolean().default(false).describe("On a new, unseen desktop, width x height."),
    width: side.optional().describe("Of an isolated desktop."),
    height: side.optional().describe("With width."),
    gamescope: z.boolean().optional(),
    desktop: desktopArgument,
  }),
  unlisted: ["gamescope"],
  output: actionResult.extend({ pid: z.number(), window }),
  toPlan(args) {
    if (args.isolated && args.desktop !== undefined) {
      throw new DeskError("invalid", "Pass either isolated, for a new desktop, or desktop, for one that is open.");
    }
    if (!args.isolated && (args.width ?? args.height ?? args.gamescope)) {
      throw new DeskError("invalid", "width, height and gamescope describe a new desktop. Pass isolated too.");
    }
    return (call) => planLaunch(call, args);
  },
  where: ({ isolated, width = 1920, height = 1080, gamescope, desktop = MAIN }) =>
    isolated ? { isolation: { width, height, gamescope } } : { desktop },
});
