/** VISTA's one input tool, as plans of the core. */

import { z } from "zod";
import { DeskError, unsent } from "../../../../streams/errors.js";
import { contains } from "../../../../streams/geometry.js";
import { focusIn, isSecret } from "../../../../streams/mirror/view.js";
import type { Point, Rect } from "../../../../streams/model.js";
import { sleep } from "../../../../streams/wait.js";
import { planDrag } from "../../../engine/actions/drag.js";
import { planClick, planMove, planScroll } from "../../../engine/actions/pointer.js";
import { planPress } from "../../../engine/actions/press.js";
import { checkText, planTypeInto } from "../../../engine/actions/typing.js";
import { writerOf } from "../../../engine/archive/binding.js";
import type { Call } from "../../../engine/call/call.js";
import { guardDesktop } from "../../../engine/pipeline/guards.js";
import type { Job, TurnFields } from "../../../engine/pipeline/job.js";
import { perform } from "../../../engine/pipeline/perform.js";
import type { Plan, Planner } from "../../../engine/pipeline/plan.js";
import { HINTS_ONLY } from "../../../engine/windows/look.js";
import { refuseIgnored } from "../../../engine/windows/naming.js";
import { phrase } from "../../kit/shapes.js";
import { defineVistaTool, inside, recorder, snapshotReply } from "../../memory/common.js";
import { preview, runArchived } from "./job.js";
import { chordOf, chordsOfText } from "./keys.js";

const MIN_DRAG_MS = 200;

const input = z.object({
  action: z
    .enum(["click", "double_click", "move", "drag", "scroll", "press", "hotkey", "type", "wait"])
    .describe("What to do."),
  x: z.int().optional().describe("Physical pixels of the primary monitor, not of a preview."),
  y: z.int().optional().describe("With x."),
  to_x: z.int().optional().describe("For drag."),
  to_y: z.int().optional().describe("With to_x."),
  button: z.enum(["left", "right", "middle"]).default("left").describe("Default left."),
  text: z.string().max(10_000).optional().describe("For type. It is not archived."),
  keys: z
    .array(phrase)
    .min(1)
    .max(8)
    .optional()
    .describe('PyAutoGUI\'s names: one for press, such as ["ctrl", "c"] for hotkey.'),
  scroll: z.int().min(-50).max(50).default(0).describe("Wheel clicks where the pointer is. Positive is up."),
  seconds: z
    .number()
    .min(0)
    .max(5)
    .default(0.4)
    .describe("The least pause before the capture; for move and drag, their duration. Default 0.4."),
  expected_hwnd: z.int().optional().describe("With expected_pid: do nothing unless this window is in front."),
  expected_pid: z.int().optional().describe("The process of expected_hwnd."),
  ...preview,
});
type Arguments = z.output<typeof input>;

const invalid = (message: string): DeskError => new DeskError("invalid", message);

function onScreen(x: number | undefined, y: number | undefined, names: string, primary: Rect): Point {
  if (x === undefined || y === undefined) throw invalid(`This action needs ${names}.`);
  const point = { x: primary.x + x, y: primary.y + y };
  if (contains(primary, point)) return point;
  throw invalid(`${x},${y} is not on the primary monitor, which is ${primary.width}x${primary.height}.`);
}

/** Checks the arguments, before the action waits for its turn. */
function plannerOf(args: Arguments, primary: Rect): Planner | undefined {
  const { action, button, keys, text, scroll } = args;
  const ms = args.seconds * 1000;
  if (action === "wait" || (action === "scroll" && scroll === 0)) return undefined;
  if (action === "scroll") {
    const wheel = { direction: scroll > 0 ? "up" : "down", ticks: Math.abs(scroll) } as const;
    return async (call) => planScroll(call, { ...(await guardDesktop(call, null)).pointer, ...wheel });
  }
  if (action === "type") {
    if (text === undefined) throw invalid("type needs text.");
    checkText(text);
    return async (call) => {
      const { watcher } = call.desktop;
      const window = watcher.window(watcher.list.active);
      if (!window) return planPress(call, chordsOfText(text), {});
      return planTypeInto(call, { text, method: "unicode" }, refuseIgnored(call, window), undefined, false);
    };
  }
  if (action === "press" || action === "hotkey") {
    if (!keys || (action === "press" && keys.length > 1))
      throw invalid("Pass keys: exactly one for press, up to 8 for hotkey.");
    const chord = chordOf(keys);
    return (call) => planPress(call, [chord], {});
  }
  const from = onScreen(args.x, args.y, "x and y", primary);
  if (action === "move") return (call) => planMove(call, { ...from, glideMs: ms });
  if (action !== "drag") return (call) => planClick(call, { ...from, button, count: action === "click" ? 1 : 2 });
  const to = onScreen(args.to_x, args.to_y, "to_x and to_y", primary);
  return (call) => planDrag(call, { from, to, via: [], button, modifiers: [], durationMs: Math.max(ms, MIN_DRAG_MS) });
}

async function secretHasFocus({ desktop: { watcher }, signal }: Call, { window }: Plan): Promise<boolean> {
  const mirror = window && watcher.mirrors.use(window);
  await mirror?.ready(HINTS_ONLY, signal);
  const field = mirror?.view && focusIn(mirror.view);
  return field !== undefined && isSecret(field);
}

/** Neither the keys nor their number are told of a password. */
async function fieldsOf(call: Call, plan: Plan | undefined, args: Arguments): Promise<TurnFields> {
  const { action, x, y, to_x, to_y, scroll, keys, text } = args;
  const fields = { action, x, y, ...(action === "drag" && { to_x, to_y }), ...(action === "scroll" && { scroll }) };
  if (!plan || !["type", "press", "hotkey"].includes(action) || (await secretHasFocus(call, plan))) return fields;
  return action === "type" ? { ...fields, text_length: [...(text ?? "")].length } : { ...fields, keys };
}

/** Gives the refusal, if the foreground is not as expected. */
async function act(
  job: Job,
  args: Arguments,
  planner: Planner | undefined,
  primary: Rect,
): Promise<object | undefined> {
  const { action, expected_hwnd, expected_pid } = args;
  const { activeWindow, vistaWindow } = await recorder();
  await guardDesktop(job, null);
  const active = activeWindow(job);
  const expects = expected_hwnd !== undefined;
  if (expects && (active?.id !== String(expected_hwnd) || active.pid !== expected_pid)) {
    const refusal = { status: "not_applied", reason: "foreground_changed" };
    job.archiveAs({ action, ...refusal });
    return {
      ...refusal,
      active_window: active ? vistaWindow(job, active, primary) : null,
      expected_hwnd,
      expected_pid,
    };
  }
  // Keys go to whatever is in front.
  job.session.working = [];
  const archived: Planner = async (doing) => {
    const plan = await (planner as Planner)(doing);
    job.archiveAs(await fieldsOf(job, plan, args));
    return { ...plan, named: expects && plan.window?.id === active?.id };
  };
  if (!planner) job.archiveAs(await fieldsOf(job, undefined, args));
  const settleMs = planner ? (await perform(job, archived, { route: "foreground" })).settleMs : 0;
  const rest = args.seconds * 1000 - settleMs;
  if (action !== "move" && action !== "drag" && rest > 0) await sleep(rest, job.core.clock, job.signal);
  return undefined;
}

export const play = defineVistaTool({
  name: "play",
  description:
    "Do one action with the real mouse or keyboard, then archive and show the screen, with the diff that it caused. " +
    "After an error, observe before you repeat it.",
  input,
  effect: "changes",
  async run(args, call) {
    let primary: Rect;
    let planner: Planner | undefined;
    try {
      writerOf(call.session.memory);
      if ((args.expected_hwnd === undefined) !== (args.expected_pid === undefined))
        throw invalid("Pass expected_hwnd and expected_pid together.");
      primary = await (await recorder()).primaryMonitor(call);
      inside(args.preview_region, primary);
      planner = plannerOf(args, primary);
    } catch (thrown) {
      throw unsent(thrown);
    }
    const { result: refusal, snapshot } = await runArchived(call, "play", (job) => act(job, args, planner, primary));
    // After a refusal the agent must find its bearings, so it gets the whole screen.
    return snapshotReply(call, snapshot, refusal ? {} : args, refusal);
  },
});
