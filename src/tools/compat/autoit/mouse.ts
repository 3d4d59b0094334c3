import { z } from "zod";
import { spanOf } from "../../../../streams/geometry.js";
import type { Point } from "../../../../streams/model.js";
import type { CursorShape } from "../../../../streams/system.js";
import { hold } from "../../../engine/actions/drag.js";
import type { Call } from "../../../engine/call/call.js";
import { resolveSpot, type Spot } from "../../../engine/input/aim.js";
import { clickSpot, reach, setButton, turnWheel } from "../../../engine/input/mouse.js";
import { straightPath } from "../../../engine/input/path.js";
import type { Delivery } from "../../../engine/pipeline/delivery.js";
import { guardDesktop, guardHost } from "../../../engine/pipeline/guards.js";
import type { Deliver } from "../../../engine/pipeline/plan.js";
import type { Tool } from "../../kit/tool.js";
import { act, button, clicks, type Draft, int, lookTool, tool } from "./define.js";
import { memoryOf, optionsOf, requireInTime } from "./options.js";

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

const glide = (delivery: Delivery, spot: Spot, speed: number): Promise<Point> =>
  reach(delivery, spot, { glideMs: speed * MS_PER_SPEED });
const planAt = ({ window, named }: Spot, verb: string, foreground: Deliver): Draft => ({
  window,
  named,
  verb,
  foreground,
});
const pointText = ({ x, y }: Partial<Point>): string => `(${x ?? "as it is"}, ${y ?? "as it is"})`;

export const mouseTools: Tool[] = [
  tool({
    name: "mouseMove",
    description: "Move the pointer, in screen pixels unless MouseCoordMode says otherwise.",
    input: { x: int.describe("In pixels, from where MouseCoordMode says."), y: int.describe("With x."), speed },
    effect: "changes",
    async run(args, use) {
      await act(use, async (call) => {
        // Scripts park the pointer by aiming past the edge.
        const all = spanOf(await call.desktop.backend.windows.monitors(call.signal));
        const origin = originOf(call);
        const x = Math.max(all.x, Math.min(all.x + all.width - 1, origin.x + args.x)) - origin.x;
        const y = Math.max(all.y, Math.min(all.y + all.height - 1, origin.y + args.y)) - origin.y;
        const spot = await passing(call, { x, y }, false);
        return planAt(
          spot,
          "move",
          async (delivery) => void (await delivery.achieve(glide(delivery, spot, args.speed))),
        );
      });
      return `Moved the pointer to ${pointText(args)}; result: 1`;
    },
  }),
  tool({
    name: "mouseClick",
    description: "Click at a point, or where the pointer is.",
    input: {
      button,
      x: int.optional().describe("In pixels, from where MouseCoordMode says."),
      y: int.optional().describe("With x."),
      clicks: clicks.default(1),
      speed,
    },
    effect: "changes",
    async run(args, use) {
      const { MouseClickDelay, MouseClickDownDelay } = optionsOf(use);
      requireInTime(args.clicks * (MouseClickDelay + MouseClickDownDelay), "Click less often, or lower the delays.");
      const moves = args.x !== undefined || args.y !== undefined;
      await act(use, async (call) => {
        const spot = await spotAt(call, args);
        const pace = { downMs: MouseClickDownDelay, gapMs: MouseClickDelay };
        const press = { button: args.button, count: args.clicks, glideMs: moves ? args.speed * MS_PER_SPEED : 0, pace };
        return planAt(spot, "click", (delivery) => clickSpot(delivery, spot, press));
      });
      const times = args.clicks > 1 ? ` ${args.clicks} times` : "";
      return `Clicked the ${args.button} button${times}${moves ? ` at ${pointText(args)}` : ""}; result: 1`;
    },
  }),
  tool({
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
    effect: "changes",
    async run(args, use) {
      const [from, to] = [
        { x: args.x1, y: args.y1 },
        { x: args.x2, y: args.y2 },
      ];
      const { MouseClickDragDelay } = optionsOf(use);
      requireInTime(2 * (MouseClickDragDelay + args.speed * MS_PER_SPEED), "Lower MouseClickDragDelay.");
      await act(use, async (call) => {
        const [start, goal] = [await spotAt(call, from), await passing(call, to, true)];
        return planAt(start, "drag", async (delivery) => {
          const ms = args.speed * MS_PER_SPEED;
          const path = straightPath([await glide(delivery, start, args.speed), goal.point as Point], ms);
          await hold(delivery, {
            path,
            ms,
            button: args.button,
            pickupMs: MouseClickDragDelay,
            dropMs: MouseClickDragDelay,
          });
        });
      });
      return `Dragged with the ${args.button} button from ${pointText(from)} to ${pointText(to)}; result: 1`;
    },
  }),
  tool({
    name: "mouseDown",
    description: "Press a button and leave it down, for 30 s at most. Other clients' actions wait meanwhile.",
    input: { button },
    effect: "changes",
    async run(args, use) {
      await act(use, async (call) => {
        const spot = await spotAt(call, {});
        return planAt(spot, "button_down", async (delivery) => {
          await reach(delivery, spot);
          await setButton(delivery, args.button, true);
          call.core.lease.keep(call.session.ended, args);
        });
      });
      return `The ${args.button} button is down`;
    },
  }),
  tool({
    name: "mouseUp",
    description: "Release a button.",
    input: { button },
    effect: "changes",
    async run(args, use) {
      await act(use, async () => ({
        verb: "button_up",
        foreground: (delivery) => setButton(delivery, args.button, false),
      }));
      return `The ${args.button} button is up`;
    },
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
  tool({
    name: "mouseWheel",
    description: "Turn the wheel where the pointer is.",
    input: { direction: z.enum(["up", "down"]).describe("Which way."), clicks },
    effect: "changes",
    async run(args, use) {
      await act(use, async (call) =>
        planAt(await passing(call, {}, true), "scroll", (delivery) => turnWheel(delivery, args.direction, args.clicks)),
      );
      return `Turned the wheel ${args.direction} by ${args.clicks}`;
    },
  }),
];
