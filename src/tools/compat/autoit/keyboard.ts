/** Keys, the clipboard, options and the tool tip. */
import { fromEvent, type Subscription } from "rxjs";
import { DeskError } from "../../../../streams/errors.js";
import { LABEL_CHARS, LABEL_LINES } from "../../../../streams/ports.js";
import { quote } from "../../../../streams/text.js";
import { NEVER_ABORTED } from "../../../../streams/wait.js";
import type { Core } from "../../../engine/call/core.js";
import { CLIPBOARD } from "../../../engine/desktops/levels.js";
import { typeStrokes } from "../../../engine/input/strokes.js";
import type { Delivery } from "../../../engine/pipeline/delivery.js";
import { guardDesktop } from "../../../engine/pipeline/guards.js";
import { refuseIgnored } from "../../../engine/windows/naming.js";
import type { Tool } from "../../kit/tool.js";
import { clamped } from "../../mimo/common.js";
import { actionTool, requesting, tool } from "./define.js";
import { readKeys, toSequence } from "./keystrokes.js";
import { memoryOf, setOption } from "./options.js";
import { fitting, int, MAX_BUFFER, sendMode, string } from "./values.js";

const TIP = { name: "tooltip", colour: 0x404040, offset: 16 };
const TIP_SIZE = `${LABEL_LINES} lines of ${LABEL_CHARS} characters`;

/** One tip shows at a time, until it is replaced or its client goes. */
const tips = new WeakMap<Core, Subscription>();

async function showTip(delivery: Delivery, { text, x, y }: { text: string; x?: number; y?: number }): Promise<void> {
  const { core, desktop, session, signal } = delivery;
  const { overlay } = desktop.backend;
  const { pointer } = await guardDesktop(delivery, null);
  const at = { x: x ?? pointer.x + TIP.offset, y: y ?? pointer.y + TIP.offset };
  await delivery.send(() =>
    text === "" ? overlay.hide(TIP.name, signal) : overlay.show(TIP.name, { text, colour: TIP.colour, at }, signal),
  );
  const hide = (): void => void overlay.hide(TIP.name, NEVER_ABORTED).catch(() => {});
  tips.get(core)?.unsubscribe();
  if (session.ended.aborted) hide();
  else tips.set(core, fromEvent(session.ended, "abort").subscribe(hide));
}

function optionTool(name: string, description: string): Tool {
  return tool({
    name,
    description,
    input: { option: string.describe("Its name."), value: int.describe("Its new value.") },
    // A read-only client needs the match modes too.
    effect: "both",
    run: async ({ option, value }, use) =>
      `Set the option ${quote(option)} to ${value}; previous value: ${setOption(use, option, value)}`,
  });
}

export const keyboardTools: Tool[] = [
  actionTool({
    name: "send",
    description:
      "Send keys to the active window. ^ ! + # hold Ctrl, Alt, Shift, Win for the next key; in braces they are " +
      "themselves: {!}. Braces name keys: {ENTER}, {TAB 3}, {F5}, {SHIFTDOWN}, {SHIFTUP}. A key left down is released " +
      "after 30 s, and other clients' actions wait meanwhile.",
    input: { text: string.describe("The keys."), mode: sendMode },
    toPlan({ text, mode }) {
      const strokes = readKeys(text, mode);
      return async (call) => {
        const { watcher, hands } = call.desktop;
        const window = watcher.window(watcher.list.active);
        const sequence = toSequence(call, strokes, hands.keys);
        const named = window?.id === memoryOf(call).activated;
        return { verb: "send", window, named, foreground: (delivery) => typeStrokes(delivery, sequence, window) };
      };
    },
    done: ({ text }) => `Sent the keys ${quote(text)}`,
  }),
  tool({
    name: "clipGet",
    description: "Get the clipboard's text.",
    input: {
      bufSize: clamped(MAX_BUFFER, 2, MAX_BUFFER, "Longer text is an error:"),
    },
    effect: "reads",
    async run({ bufSize }, use) {
      refuseIgnored(use, CLIPBOARD);
      return `Clipboard text: "${fitting((await use.desktop.backend.clipboard.getText(use.signal)) ?? "", bufSize)}"`;
    },
  }),
  actionTool({
    name: "clipPut",
    description: "Put text on the clipboard.",
    input: { text: string.describe("The text.") },
    toPlan: (args) => async (call) => ({
      ...requesting("clipboard", () => call.desktop.backend.clipboard.setText(args.text, call.signal)),
      application: CLIPBOARD,
    }),
    done: ({ text }) => `Put on the clipboard the text ${quote(text)}`,
  }),
  optionTool(
    "autoItSetOption",
    "Set an option for this client, such as WinTitleMatchMode (1 start, 2 anywhere, 3 exact; negative ignores case), " +
      "MouseCoordMode (0 window, 1 screen, 2 client area) or SendKeyDelay. Gives the previous value.",
  ),
  optionTool("opt", "The same as autoItSetOption."),
  actionTool({
    name: "toolTip",
    description: `Show a note of up to ${TIP_SIZE} on the screen, at a point or by the pointer. Empty text removes it.`,
    input: {
      text: string.describe("The note."),
      x: int.optional().describe("In screen pixels."),
      y: int.optional().describe("With x."),
    },
    toPlan(args) {
      const lines = args.text
        .split(/\r\n?|\n/)
        .flatMap((line) => line.match(new RegExp(`.{1,${LABEL_CHARS}}`, "gs")) ?? "");
      if (lines.length > LABEL_LINES) throw new DeskError("invalid", `A tool tip holds ${TIP_SIZE}. Shorten it.`);
      const tip = { ...args, text: lines.join("\n") };
      return async () => ({ verb: "tooltip", pattern: (delivery) => showTip(delivery, tip) });
    },
    done: ({ text }) => (text === "" ? "Removed the tool tip" : `Showed the tool tip ${quote(text)}`),
  }),
];
