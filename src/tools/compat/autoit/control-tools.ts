import { DeskError } from "../../../../streams/errors.js";
import type { Alteration } from "../../../../streams/ports/controls.js";
import type { Button } from "../../../../streams/ports.js";
import { quote } from "../../../../streams/text.js";
import type { Call } from "../../../engine/call/call.js";
import type { Action } from "../../../engine/pipeline/action.js";
import { looking } from "../../../engine/windows/look.js";
import type { Tool } from "../../kit/tool.js";
import { COMMANDS, type CommandSubject, commandNamed } from "./controls/commands.js";
import type { PlacedControl } from "./controls/driver.js";
import { driverOf, inClient, requireControl } from "./controls/find.js";
import {
  act,
  bufSize,
  button,
  clicks,
  type Draft,
  fitting,
  int,
  lookTool,
  NOWHERE,
  position,
  resized,
  sendMode,
  string,
  tool,
  type Use,
  windowArguments,
} from "./define.js";
import { byHandle, type FoundWindow, planIn, requireWindow, type Wanted } from "./find-window.js";
import { readKeys } from "./keystrokes.js";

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

function actOn(
  use: Use,
  args: Named,
  placed: boolean,
  plan: (action: Action, placed: PlacedControl) => Promise<Draft>,
): Promise<void> {
  return act(use, async (call) => {
    const found = await locate(call, args, placed);
    return { ...(await plan(call, found)), ...planIn(call, found.window) };
  });
}

function alter(
  use: Use,
  args: Named,
  make: (placed: PlacedControl, call: Call) => Alteration | Promise<Alteration>,
): Promise<void> {
  return actOn(use, args, false, async (call, placed) => {
    const alteration = await make(placed, call);
    if ("text" in alteration && alteration.text.includes("\0")) {
      throw new DeskError("invalid", "A control can't hold the NUL character. Leave it out.");
    }
    return driverOf(call).alter(call, placed, alteration);
  });
}

function click(use: Use, args: Named & { button: Button; clicks: number; x?: number; y?: number }): Promise<void> {
  const { button, clicks: count, x, y } = args;
  return actOn(use, args, x !== undefined || y !== undefined, (call, placed) =>
    driverOf(call).click(call, placed, { button, count, offset: { x, y } }),
  );
}

function plainTool(name: string, description: string, done: string, alteration: Alteration): Tool {
  return tool({
    name,
    description,
    input: controlArguments,
    effect: "changes",
    run: (args, use) => alter(use, args, () => alteration).then(() => `${done} control ${quote(args.control)}`),
  });
}

export const controlTools: Tool[] = [
  tool({
    name: "controlClick",
    description: "Click a control. On Windows the pointer stays where it is, and the window may be covered.",
    input: { ...controlArguments, ...clickArguments },
    effect: "changes",
    run: (args, use) =>
      click(use, args).then(() => `Clicked control ${quote(args.control)} of window ${quote(args.title)}`),
  }),
  tool({
    name: "controlClickByHandle",
    description: "As controlClick, for handles from winGetHandle and controlGetHandle.",
    input: {
      windowHandle: int.describe("From winGetHandle."),
      controlHandle: int.describe("From controlGetHandle."),
      ...clickArguments,
    },
    effect: "changes",
    async run({ windowHandle, controlHandle, ...how }, use) {
      await click(use, { ...how, ...byHandle(windowHandle), control: `[HANDLE:${controlHandle}]` });
      return `Clicked control ${controlHandle} of window ${windowHandle}`;
    },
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
      const result =
        "tell" in command
          ? fitting(
              `${await looking(use, async () => command.tell(subject(use, await locate(use, args))))}`,
              args.bufSize,
            )
          : await alter(use, args, (placed, call) => command.change(subject(call, placed))).then(() => 1);
      return `Gave control ${quote(args.control)} the command ${quote(args.command)}; result: ${result}`;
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
  tool({
    name: "controlSetText",
    description: "Replace a control's text.",
    input: { ...controlArguments, controlText: string.describe("The new text.") },
    effect: "changes",
    async run(args, use) {
      await alter(use, args, () => ({ kind: "set_text", text: args.controlText }));
      return `Gave control ${quote(args.control)} the text ${quote(args.controlText)}`;
    },
  }),
  tool({
    name: "controlSend",
    description: "Send keys to a control, written as for send. On Windows its window need not be active.",
    input: { ...controlArguments, sendText: string.describe("The keys, as for send."), mode: sendMode },
    effect: "changes",
    async run(args, use) {
      const strokes = readKeys(args.sendText, args.mode);
      await act(use, async (call) => {
        const window = await requireWindow(call, args);
        const control = args.control === "" ? undefined : await requireControl(call, window, args.control);
        return { ...(await driverOf(call).send(call, { window, control }, strokes)), ...planIn(call, window) };
      });
      return `Sent control ${quote(args.control)} the keys ${quote(args.sendText)}`;
    },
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
  tool({
    name: "controlMove",
    description: "Move a control within its window's client area. A size that is left out stays. Windows only.",
    input: {
      ...controlArguments,
      x: int.describe("In the window's client area."),
      y: int.describe("With x."),
      width: int.optional().describe("In pixels."),
      height: int.optional().describe("In pixels."),
    },
    effect: "changes",
    async run(args, use) {
      await alter(use, args, ({ window: { client }, control }) => ({
        kind: "move",
        rect: resized(control.rect, { ...args, x: client.x + args.x, y: client.y + args.y }),
      }));
      return `Moved control ${quote(args.control)} to (${args.x}, ${args.y})`;
    },
  }),
  plainTool("controlShow", "Show a hidden control. Windows only.", "Showed", { kind: "show", on: true }),
  plainTool("controlHide", "Hide a control. Windows only.", "Hid", { kind: "show", on: false }),
];
