import { z } from "zod";
import { spanOf } from "../../../../streams/geometry.js";
import type { Point } from "../../../../streams/model.js";
import type { CursorShape } from "../../../../streams/system.js";
import { hold } from "../../../engine/actions/drag.js";
import type { Call } from "../../../engine/call/call.js";
import { resolveSpot, type Spot } from "../../../engine/input/aim.js";
import { clickSpot, reach, setButton, turnWheel } from "../../../engine/input/mouse.js";
import { straightPath } from "../../../engine/input/path.js";
import { guardDesktop, guardHost } from "../../../engine/pipeline/guards.js";
import type { Deliver } from "../../../engine/pipeline/plan.js";
import type { Tool } from "../../kit/tool.js";
import { actionTool, type Draft, lookTool } from "./define.js";
import { memoryOf, optionsOf, requireInTime } from "./options.js";
import { button, clicks, int } from "./values.js";

const MS_PER_SPEED = 10;
const speed = z.int().min(1).max(100).default(10).describe("1 is fastest, 100 takes a second. Default 10.");

/** AutoIt gives each shape of the pointer a number, and 0 to any that it doesn't know. */
const CURSORS: Record<CursorShape, number> = {
  progress: 1,
  default: 2,
  crosshair: 3,
  help: 4,
  text: 5,
  "not-allowed": 7,
  move: 9,
  "nesw-resize": 10,
  "ns-resize": 11,
  "nwse-resize": 12,
  "ew-resize": 13,
  up: 14,
  wait: 15,
  pointer: 16,
};

/** What MouseCoordMode counts from: the active window's frame, the screen, or that window's client area. */
function originOf(call: Call): Point {
  const { watcher } = call.desktop;
  const active = watcher.window(watcher.list.active);
  return [active?.rect, undefined, active?.client][optionsOf(call).MouseCoordMode] ?? { x: 0, y: 0 };
}

/** What is left out is where the pointer is. */
async function onScreen(call: Call, { x, y }: Partial<Point>): Promise<Point> {
  const origin = originOf(call);
  const { pointer } = await guardDesktop(call, null);
  return { x: x === undefined ? pointer.x : origin.x + x, y: y === undefined ? pointer.y : origin.y + y };
}

async function spotAt(call: Call, given: Partial<Point>): Promise<Spot> {
  const spot = await resolveSpot(call, await onScreen(call, given));
  return { ...spot, named: spot.window?.id === memoryOf(call).activated };
}

/** A pointer that only passes, turns the wheel or lets go activates no window. */
async function passing(call: Call, given: Partial<Point>, acts: boolean): Promise<Spot> {
  const { window, ...spot } = await spotAt(call, given);
  if (window && acts) await guardHost(call, window, spot.named);
  return spot;
}

/** Finding the spot has asked whether what lies there may be used. */
function planAt({ window, named }: Spot, verb: string, foreground: Deliver): Draft {
  return { window, named, verb, foreground, application: null };
}

const namesPoint = ({ x, y }: Partial<Point>): boolean => x !== undefined || y !== undefined;
const pointText = ({ x, y }: Partial<Point>): string => `(${x ?? "as it is"}, ${y ?? "as it is"})`;

export const mouseTools: Tool[] = [
  actionTool({
    name: "mouseMove",
    description: "Move the pointer, in screen pixels unless MouseCoordMode says otherwise.",
    input: { x: int.describe("In pixels, from where MouseCoordMode says."), y: int.describe("With x."), speed },
    toPlan: (args) => async (call) => {
      // Scripts park the pointer by aiming past the edge.
      const all = spanOf(await call.desktop.backend.windows.monitors(call.signal));
      const origin = originOf(call);
      const x = Math.max(all.x, Math.min(all.x + all.width - 1, origin.x + args.x)) - origin.x;
      const y = Math.max(all.y, Math.min(all.y + all.height - 1, origin.y + args.y)) - origin.y;
      const spot = await passing(call, { x, y }, false);
      return planAt(spot, "move", async (delivery) => {
        await delivery.achieve(reach(delivery, spot, { glideMs: args.speed * MS_PER_SPEED }));
      });
    },
    done: (args) => `Moved the pointer to ${pointText(args)}; result: 1`,
  }),
  actionTool({
    name: "mouseClick",
    description: "Click at a point, or where the pointer is.",
    input: {
      button,
      x: int.optional().describe("In pixels, from where MouseCoordMode says."),
      y: int.optional().describe("With x."),
      clicks: clicks.default(1),
      speed,
    },
    toPlan(args, call) {
      const { MouseClickDelay: gapMs, MouseClickDownDelay: downMs } = optionsOf(call);
      requireInTime(args.clicks * (gapMs + downMs), "Click less often, or lower the delays.");
      const glideMs = namesPoint(args) ? args.speed * MS_PER_SPEED : 0;
      const press = { button: args.button, count: args.clicks, glideMs, pace: { downMs, gapMs } };
      return async (action) => {
        const spot = await spotAt(action, args);
        return planAt(spot, "click", (delivery) => clickSpot(delivery, spot, press));
      };
    },
    done(args) {
      const times = args.clicks > 1 ? ` ${args.clicks} times` : "";
      return `Clicked the ${args.button} button${times}${namesPoint(args) ? ` at ${pointText(args)}` : ""}; result: 1`;
    },
  }),
  actionTool({
    name: "mouseClickDrag",
    description: "Press a button at one point, and release it at another.",
    input: {
      button,
      x1: int.describe("Where to press."),
      y1: int.describe("With x1."),
      x2: int.describe("Where to release."),
      y2: int.describe("With x2."),
      speed,
    },
    toPlan({ button, x1, y1, x2, y2, speed }, call) {
      const { MouseClickDragDelay: restMs } = optionsOf(call);
      const ms = speed * MS_PER_SPEED;
      requireInTime(2 * (restMs + ms), "Lower MouseClickDragDelay.");
      return async (action) => {
        const start = await spotAt(action, { x: x1, y: y1 });
        const goal = await passing(action, { x: x2, y: y2 }, true);
        return planAt(start, "drag", async (delivery) => {
          const path = straightPath([await reach(delivery, start, { glideMs: ms }), goal.point as Point], ms);
          await hold(delivery, { path, ms, button, pickupMs: restMs, dropMs: restMs });
        });
      };
    },
    done: ({ button, x1, y1, x2, y2 }) =>
      `Dragged with the ${button} button from (${x1}, ${y1}) to (${x2}, ${y2}); result: 1`,
  }),
  actionTool({
    name: "mouseDown",
    description: "Press a button and leave it down, for 30 s at most. Other clients' actions wait meanwhile.",
    input: { button },
    toPlan: (args) => async (call) => {
      const spot = await spotAt(call, {});
      return planAt(spot, "button_down", async (delivery) => {
        await reach(delivery, spot);
        await setButton(delivery, args.button, true);
        call.core.lease.keep(call.session.ended, args);
      });
    },
    done: (args) => `The ${args.button} button is down`,
  }),
  actionTool({
    name: "mouseUp",
    description: "Release a button.",
    input: { button },
    toPlan: (args) => async () => ({
      verb: "button_up",
      application: null,
      foreground: (delivery) => setButton(delivery, args.button, false),
    }),
    done: (args) => `The ${args.button} button is up`,
  }),
  lookTool({
    name: "mouseGetPos",
    description: "Get the pointer's place.",
    input: {},
    async run(_, use) {
      const { pointer } = await use.desktop.backend.input.state(null, use.signal);
      const origin = originOf(use);
      return `Mouse position: (${pointer.x - origin.x}, ${pointer.y - origin.y})`;
    },
  }),
  lookTool({
    name: "mouseGetCursor",
    description: "Get the pointer's shape as a number: 2 arrow, 5 text, 15 busy, 16 hand, and so on; 0 if unknown.",
    input: {},
    async run(_, { desktop, signal }) {
      const shape = await desktop.backend.input.cursor(signal);
      return `Mouse cursor: ${shape ? CURSORS[shape] : 0}`;
    },
  }),
  actionTool({
    name: "mouseWheel",
    description: "Turn the wheel where the pointer is.",
    input: { direction: z.enum(["up", "down"]).describe("Which way."), clicks },
    toPlan: (args) => async (call) =>
      planAt(await passing(call, {}, true), "scroll", (delivery) => turnWheel(delivery, args.direction, args.clicks)),
    done: (args) => `Turned the wheel ${args.direction} by ${args.clicks}`,
  }),
];
