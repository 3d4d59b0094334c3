import { DeskError } from "../../../../streams/errors.js";
import type { Alteration } from "../../../../streams/ports/controls.js";
import type { Button } from "../../../../streams/ports.js";
import { quote } from "../../../../streams/text.js";
import type { Call } from "../../../engine/call/call.js";
import { looking } from "../../../engine/windows/look.js";
import type { Tool } from "../../kit/tool.js";
import { COMMANDS, type CommandSubject, commandNamed } from "./controls/commands.js";
import type { PlacedControl } from "./controls/driver.js";
import { driverOf, inClient, requireControl } from "./controls/find.js";
import { act, actionTool, type Drafter, lookTool, tool } from "./define.js";
import { byHandle, type FoundWindow, planIn, requireWindow, type Wanted } from "./find-window.js";
import { readKeys } from "./keystrokes.js";
import {
  bufSize,
  button,
  clicks,
  fitting,
  int,
  NOWHERE,
  position,
  resized,
  sendMode,
  string,
  windowArguments,
} from "./values.js";

const control = string.describe(
  "An id, a ClassNN such as Edit1, its text, or a description such as [CLASS:Edit; INSTANCE:2].",
);
const controlArguments = { ...windowArguments, control };
const clickArguments = {
  button,
  clicks: clicks.default(1),
  x: int.optional().describe("From the control's top left corner. Default: its middle."),
  y: int.optional().describe("With x."),
};

type Named = Wanted & { control: string };

async function locate(call: Call, args: Named, placed = false): Promise<PlacedControl & { window: FoundWindow }> {
  const window = await requireWindow(call, args);
  return { window, control: await requireControl(call, window, args.control, placed) };
}

function altering(args: Named, make: (placed: PlacedControl, call: Call) => Alteration | Promise<Alteration>): Drafter {
  return async (call) => {
    const placed = await locate(call, args);
    const alteration = await make(placed, call);
    if ("text" in alteration && alteration.text.includes("\0")) {
      throw new DeskError("invalid", "A control can't hold the NUL character. Leave it out.");
    }
    return { ...(await driverOf(call).alter(call, placed, alteration)), ...planIn(call, placed.window) };
  };
}

function clicking(args: Named & { button: Button; clicks: number; x?: number; y?: number }): Drafter {
  return async (call) => {
    const { button, clicks: count, x, y } = args;
    const placed = await locate(call, args, x !== undefined || y !== undefined);
    const draft = await driverOf(call).click(call, placed, { button, count, offset: { x, y } });
    return { ...draft, ...planIn(call, placed.window) };
  };
}

function plainTool(name: string, description: string, done: string, alteration: Alteration): Tool {
  return actionTool({
    name,
    description,
    input: controlArguments,
    toPlan: (args) => altering(args, () => alteration),
    done: (args) => `${done} control ${quote(args.control)}`,
  });
}

export const controlTools: Tool[] = [
  actionTool({
    name: "controlClick",
    description: "Click a control. On Windows the pointer stays where it is, and the window may be covered.",
    input: { ...controlArguments, ...clickArguments },
    toPlan: clicking,
    done: (args) => `Clicked control ${quote(args.control)} of window ${quote(args.title)}`,
  }),
  actionTool({
    name: "controlClickByHandle",
    description: "As controlClick, for handles from winGetHandle and controlGetHandle.",
    input: {
      windowHandle: int.describe("From winGetHandle."),
      controlHandle: int.describe("From controlGetHandle."),
      ...clickArguments,
    },
    toPlan: (args) => clicking({ ...args, ...byHandle(args.windowHandle), control: `[HANDLE:${args.controlHandle}]` }),
    done: (args) => `Clicked control ${args.controlHandle} of window ${args.windowHandle}`,
  }),
  tool({
    name: "controlCommand",
    description: `Ask or tell a control something: ${Object.keys(COMMANDS).join(", ")}. Items count from 0; lines, columns and tabs from 1.`,
    input: {
      ...controlArguments,
      command: string.describe("One of those above."),
      extra: string.optional().describe("The text or number that the command takes."),
      bufSize,
    },
    effect: "both",
    otherwise: "result: 0",
    async run(args, use) {
      const command = commandNamed(args.command);
      const subject = (call: Call, placed: PlacedControl): CommandSubject => ({
        control: placed.control,
        extra: args.extra ?? "",
        ask: (question) => driverOf(call).ask(call, placed, question),
      });
      const gave = `Gave control ${quote(args.control)} the command ${quote(args.command)}`;
      if ("tell" in command) {
        const told = await looking(use, async () => command.tell(subject(use, await locate(use, args))));
        return `${gave}; result: ${fitting(`${told}`, args.bufSize)}`;
      }
      const change = altering(args, (placed, call) => command.change(subject(call, placed)));
      await act(use, change);
      return `${gave}; result: 1`;
    },
  }),
  lookTool({
    name: "controlGetText",
    description: "Get a control's text. A password field is never read.",
    input: { ...controlArguments, bufSize },
    otherwise: 'text: ""',
    async run(args, use) {
      const text = await driverOf(use).ask(use, await locate(use, args), { kind: "text" });
      return `Control ${quote(args.control)} text: "${fitting(`${text}`, args.bufSize)}"`;
    },
  }),
  actionTool({
    name: "controlSetText",
    description: "Replace a control's text.",
    input: { ...controlArguments, controlText: string.describe("The new text.") },
    toPlan: (args) => altering(args, () => ({ kind: "set_text", text: args.controlText })),
    done: (args) => `Gave control ${quote(args.control)} the text ${quote(args.controlText)}`,
  }),
  actionTool({
    name: "controlSend",
    description: "Send keys to a control, written as for send. On Windows its window need not be active.",
    input: { ...controlArguments, sendText: string.describe("The keys, as for send."), mode: sendMode },
    toPlan(args) {
      const strokes = readKeys(args.sendText, args.mode);
      return async (call) => {
        const window = await requireWindow(call, args);
        const control = args.control === "" ? undefined : await requireControl(call, window, args.control);
        return { ...(await driverOf(call).send(call, { window, control }, strokes)), ...planIn(call, window) };
      };
    },
    done: (args) => `Sent control ${quote(args.control)} the keys ${quote(args.sendText)}`,
  }),
  plainTool("controlFocus", "Give a control the keyboard focus.", "Focused", { kind: "focus" }),
  lookTool({
    name: "controlGetHandle",
    description: "Get a control's handle, or 0.",
    input: { windowHandle: int.describe("From winGetHandle."), control },
    otherwise: "handle: 0",
    async run({ windowHandle, control }, use) {
      const found = await locate(use, { ...byHandle(windowHandle), control });
      return `Control ${quote(control)} handle: ${found.control.id}`;
    },
  }),
  lookTool({
    name: "controlGetPos",
    description: "Get a control's place and size, in pixels of its window's client area.",
    input: controlArguments,
    otherwise: NOWHERE,
    async run(args, use) {
      const { window, control } = await locate(use, args, true);
      return `Control ${quote(args.control)} ${position(inClient(window, control.rect))}`;
    },
  }),
  actionTool({
    name: "controlMove",
    description: "Move a control within its window's client area. A size that is left out stays. Windows only.",
    input: {
      ...controlArguments,
      x: int.describe("In the window's client area."),
      y: int.describe("With x."),
      width: int.optional().describe("In pixels."),
      height: int.optional().describe("In pixels."),
    },
    toPlan: (args) =>
      altering(args, ({ window: { client }, control }) => ({
        kind: "move",
        rect: resized(control.rect, { ...args, x: client.x + args.x, y: client.y + args.y }),
      })),
    done: (args) => `Moved control ${quote(args.control)} to (${args.x}, ${args.y})`,
  }),
  plainTool("controlShow", "Show a hidden control. Windows only.", "Showed", { kind: "show", on: true }),
  plainTool("controlHide", "Hide a control. Windows only.", "Hid", { kind: "show", on: false }),
];
