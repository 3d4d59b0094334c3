import { DeskError, hasCode } from "../../../../streams/errors.js";
import { quote } from "../../../../streams/text.js";
import { sleep } from "../../../../streams/wait.js";
import { guardClosing } from "../../../engine/actions/kin.js";
import { planWindow, type WindowArguments } from "../../../engine/actions/window.js";
import type { Call } from "../../../engine/call/call.js";
import type { Job } from "../../../engine/pipeline/job.js";
import { perform } from "../../../engine/pipeline/perform.js";
import { foregroundForbidden, whyNoForeground } from "../../../engine/pipeline/permission.js";
import { ownStep, runStep } from "../../../engine/pipeline/run.js";
import { HINTS_ONLY, until } from "../../../engine/windows/look.js";
import type { Tool } from "../../kit/tool.js";
import { act, actionTool, type Draft, type Drafter, lookTool, plannerOf, requesting, tool } from "./define.js";
import {
  byHandle,
  type FoundWindow,
  findWindow,
  openTitles,
  planIn,
  requireWindow,
  textsIn,
  type Wanted,
  wantedText,
} from "./find-window.js";
import { memoryOf, optionsOf } from "./options.js";
import { bufSize, fitting, int, NOWHERE, position, resized, string, timeout, windowArguments } from "./values.js";

const SHOW_MS = 1500;
const FAILED = "result: 0";

/** By the values of AutoIt's @SW_ macros. All but these three first show a hidden window. */
const FLAGS: Record<number, ["visible" | "enabled", boolean]> = {
  0: ["visible", false],
  64: ["enabled", true],
  65: ["enabled", false],
};
const SHOWN_AS: Record<number, "restore" | "minimize" | "maximize" | null> = {
  1: "restore",
  2: "minimize",
  3: "maximize",
  4: "restore",
  5: null,
  6: "minimize",
  7: "minimize",
  8: null,
  9: "restore",
  10: "restore",
  11: "minimize",
};

/** The core's own plan, or for a window that it doesn't list, the bare request. */
async function planOnWindow(call: Call, target: FoundWindow, args: Omit<WindowArguments, "window">): Promise<Draft> {
  const { backend, watcher } = call.desktop;
  const { id, named } = target;
  const { action, ...rect } = args;
  if (watcher.window(id)) return { ...(await planWindow(call, { ...args, window: id })), named };
  if (action === "focus" && target.hidden)
    throw new DeskError("not_found", "The window is hidden until winSetState shows it.");
  if (action === "focus" && whyNoForeground(call)) throw foregroundForbidden(call);
  if (action === "close") await guardClosing(call, target);
  return requesting(action, () => {
    if (action === "focus") return backend.windows.activate(id, call.signal);
    if (action === "close") return backend.windows.close(id, call.signal);
    if (action === "move") return backend.windows.setRect(id, { ...target.rect, ...rect }, call.signal);
    return backend.windows.setState(id, action === "restore" ? "normal" : `${action}d`, call.signal);
  });
}

function planFlag(call: Call, target: FoundWindow, flag: "visible" | "enabled", on: boolean): Draft {
  const { windows } = call.desktop.backend;
  const obeyed = async (): Promise<true | undefined> => {
    const hidden = (await windows.unlisted(call.signal)).some(({ id, hidden }) => id === target.id && hidden);
    await call.desktop.watcher.relist(call.signal);
    return (hidden !== on && Boolean(call.desktop.watcher.window(target.id)) === on) || undefined;
  };
  return {
    ...planIn(call, target),
    verb: flag === "visible" ? (on ? "show" : "hide") : on ? "enable" : "disable",
    input: "none",
    pattern: async (delivery) => {
      await delivery.send(() => windows.setFlag(target.id, flag, on, call.signal));
      if (flag === "visible") await until(call, SHOW_MS, obeyed, HINTS_ONLY);
    },
  };
}

async function setState(job: Job, wanted: Wanted, flags: number): Promise<void> {
  const target = await requireWindow(job, wanted);
  const step = (draft: Drafter): Promise<unknown> => perform(job, plannerOf(draft));
  const flag = FLAGS[flags];
  if (flag) return void (await step(async (call) => planFlag(call, target, ...flag)));
  if (target.hidden) await step(async (call) => planFlag(call, target, "visible", true));
  const action = SHOWN_AS[flags];
  if (action) await step((call) => planOnWindow(call, target, { action }));
}

function activating(wanted: Wanted): Drafter {
  return async (call) => {
    const target = await requireWindow(call, wanted);
    if (target.named) memoryOf(call).activated = target.id;
    return planOnWindow(call, target, { action: "focus" });
  };
}

const isActive = (use: Call, found: FoundWindow | undefined): boolean => found?.id === use.desktop.watcher.list.active;

function waitTool(name: string, state: string, holds: (use: Call, found?: FoundWindow) => boolean): Tool {
  return lookTool({
    name,
    description: `Wait until a window ${state}. Other calls go on meanwhile. A time-out is an error.`,
    input: { ...windowArguments, timeout },
    async run(args, use) {
      let doubt: DeskError | undefined;
      const look = async (): Promise<true | undefined> => {
        await use.desktop.watcher.relist(use.signal);
        try {
          doubt = undefined;
          return holds(use, await findWindow(use, args)) || undefined;
        } catch (error) {
          if (!hasCode(error, "unresponsive", "unsupported")) throw error;
          doubt = error;
          return undefined;
        }
      };
      if (!(await until(use, args.timeout * 1000, look))) {
        const message = `Waited ${args.timeout} s in vain until window ${wantedText(args)} ${state} (${openTitles(use)}).`;
        throw new DeskError("timeout", doubt ? `${message} ${doubt.message}` : message);
      }
      await sleep(optionsOf(use).WinWaitDelay, use.core.clock, use.signal);
      return `Window ${quote(args.title)} ${state}`;
    },
  });
}

export const windowTools: Tool[] = [
  actionTool({
    name: "winActivate",
    description: "Bring a window to the front, restoring it if it is minimized. The result is 1, or 0 if none matches.",
    input: windowArguments,
    otherwise: FAILED,
    toPlan: activating,
    done: (args) => `Activated window ${quote(args.title)}; result: 1`,
  }),
  actionTool({
    name: "winActivateByHandle",
    description: "As winActivate, for a handle from winGetHandle.",
    input: { handle: int.describe("From winGetHandle.") },
    otherwise: FAILED,
    toPlan: ({ handle }) => activating(byHandle(handle)),
    done: ({ handle }) => `Activated window ${handle}; result: 1`,
  }),
  lookTool({
    name: "winActive",
    description: "Tell whether a window is the active one.",
    input: { ...windowArguments, text: string.describe("Text that the window must hold. May be empty.") },
    run: async (args, use) =>
      `Window ${quote(args.title)} is ${isActive(use, await findWindow(use, args)) ? "active" : "not active"}`,
  }),
  actionTool({
    name: "winClose",
    description: "Ask a window to close, as its close button does. It may answer with a dialog.",
    input: windowArguments,
    otherwise: FAILED,
    toPlan: (args) => async (call) => planOnWindow(call, await requireWindow(call, args), { action: "close" }),
    done: (args) => `Asked window ${quote(args.title)} to close; result: 1`,
  }),
  lookTool({
    name: "winExists",
    description: "Tell whether a window exists, hidden or not.",
    input: windowArguments,
    run: async (args, use) =>
      `Window ${quote(args.title)} ${(await findWindow(use, args)) ? "exists" : "does not exist"}`,
  }),
  lookTool({
    name: "winGetHandle",
    description: "Get a window's handle, or 0. [HANDLE:n] then names it as a title.",
    input: windowArguments,
    otherwise: "handle: 0",
    run: async (args, use) => `Window ${quote(args.title)} handle: ${(await requireWindow(use, args)).id}`,
  }),
  lookTool({
    name: "winGetPos",
    description: "Get a window's place and size in screen pixels, frame included.",
    input: windowArguments,
    otherwise: NOWHERE,
    run: async (args, use) => `Window ${quote(args.title)} ${position((await requireWindow(use, args)).rect)}`,
  }),
  lookTool({
    name: "winGetText",
    description: "Get the text of a window's controls, a line each. Password fields are left out.",
    input: { ...windowArguments, bufSize },
    otherwise: 'text: ""',
    async run(args, use) {
      const texts = await textsIn(use, await requireWindow(use, args), "all");
      return `Window ${quote(args.title)} text: "${fitting(texts.map((text) => `${text}\n`).join(""), args.bufSize)}"`;
    },
  }),
  lookTool({
    name: "winGetTitle",
    description: "Get a window's whole title.",
    input: { ...windowArguments, bufSize },
    otherwise: 'title: ""',
    run: async (args, use) =>
      `Window ${quote(args.title)} title: "${fitting((await requireWindow(use, args)).title, args.bufSize)}"`,
  }),
  tool({
    name: "winMove",
    description: "Move a window, in screen pixels. A size that is left out stays.",
    input: {
      ...windowArguments,
      x: int.describe("Of the top left corner."),
      y: int.describe("With x."),
      width: int.optional().describe("In pixels."),
      height: int.optional().describe("In pixels."),
    },
    effect: "changes",
    otherwise: FAILED,
    async run(args, use) {
      let moved: FoundWindow | undefined;
      await act(use, async (call) => {
        moved = await requireWindow(call, args);
        return planOnWindow(call, moved, { action: "move", ...resized(moved.rect, args) });
      });
      const now = use.desktop.watcher.window(moved?.id)?.rect;
      const where = now ? `(${now.x}, ${now.y}), ${now.width}x${now.height}` : `(${args.x}, ${args.y})`;
      return `Moved window ${quote(args.title)} to ${where}; result: 1`;
    },
  }),
  tool({
    name: "winSetState",
    description: "Hide, show, minimize, maximize, restore, enable or disable a window.",
    input: {
      ...windowArguments,
      flags: int.describe("0 hide, 5 show, 6 minimize, 3 maximize, 9 restore, 64 enable, 65 disable."),
    },
    effect: "changes",
    otherwise: FAILED,
    async run({ flags, ...wanted }, use) {
      if (!(flags in FLAGS || flags in SHOWN_AS)) {
        throw new DeskError("invalid", "flags is one of the show commands 0 to 11, 64 to enable or 65 to disable.");
      }
      const step = ownStep((job) => setState(job, wanted, flags));
      await runStep(use, use.name, step);
      return `Gave window ${quote(wanted.title)} the state ${flags}; result: 1`;
    },
  }),
  waitTool("winWait", "exists", (_, found) => found !== undefined),
  waitTool("winWaitActive", "is active", isActive),
  waitTool("winWaitClose", "has closed", (_, found) => found === undefined),
];
