/** What must hold before anything is sent. A guard that refuses has sent nothing. */

import { blockedAmong, DESKTOP_CHORDS } from "../../../streams/chords.js";
import { DeskError, hasCode, unsent } from "../../../streams/errors.js";
import { spanOf } from "../../../streams/geometry.js";
import { modifierOf } from "../../../streams/keys.js";
import { findView, type View } from "../../../streams/mirror/view.js";
import type { Point } from "../../../streams/model.js";
import type { InputState, Key, Monitor, WindowInfo } from "../../../streams/ports.js";
import { frontOf } from "../../../streams/windows.js";
import type { Call, LookingCall } from "../call/call.js";
import { ELSEWHERE } from "../desktops/levels.js";
import { elementLabel, windowLabel } from "../render/lines.js";
import { pausedError } from "../scheduler/scheduler.js";
import { until } from "../windows/look.js";
import { frameOf, labelFor, modalOver } from "../windows/naming.js";
import { mayHostAgent } from "../windows/shells.js";
import type { Delivery } from "./delivery.js";
import { giveWay } from "./giving-way.js";
import { grabberOf } from "./grab.js";
import { foregroundForbidden, guardAllowed, guardUse, mayUse, whyNoForeground } from "./permission.js";
import type { Plan } from "./plan.js";
import { awaitReady } from "./readiness.js";

const CORNER_PX = 1;
const ACTIVATION_MS = 1500;

/** The top left of the primary monitor, and of all monitors together. With `anyCorner`, all four of the primary. */
function inAbortCorner(point: Point, monitors: readonly Monitor[], anyCorner = false): boolean {
  const atEnd = (at: number, start: number, length: number): boolean => at === start || at === start + length - 1;
  const cornered = ({ primary, rect }: Monitor): boolean =>
    primary && atEnd(point.x, rect.x, rect.width) && atEnd(point.y, rect.y, rect.height);
  if (anyCorner && monitors.some(cornered)) return true;
  const corners = [spanOf(monitors), ...monitors.filter((each) => each.primary).map(({ rect }) => rect)];
  return corners.some(
    ({ x, y }) => point.x >= x && point.x <= x + CORNER_PX && point.y >= y && point.y <= y + CORNER_PX,
  );
}

/** Whether the pointer at this point of the call's desktop would stop all actions. */
export function stopsActions(
  { desktop, session, anyCorner }: Call,
  point: Point,
  monitors: readonly Monitor[],
): boolean {
  return !desktop.name && session.settings().abort_corner && inAbortCorner(point, monitors, anyCorner);
}

function halted(anyCorner = false): DeskError {
  return new DeskError(
    "blocked",
    `The pointer is in ${anyCorner ? "a" : "the top left"} corner, which is how the person stops all actions. Ask them to move it away.`,
  );
}

/** For work on an isolated desktop, or in MiMo: the corner that counts is the person's, if they have one that can be read now. */
async function guardPersonsCorner({ core, session, signal }: LookingCall): Promise<void> {
  if (!session.settings().abort_corner) return;
  const { input, windows } = core.desktops.main.backend;
  const seen = await Promise.all([input.state(null, signal), windows.monitors(signal)]).catch((error) => {
    if (!hasCode(error, "no_desktop", "blocked", "unsupported")) throw error;
  });
  if (seen && inAbortCorner(seen[0].pointer, seen[1])) throw halted();
}

/**
 * The person has not called a halt, and the session takes input. `window`: where real input is about to go. The state
 * leaves out what we hold ourselves.
 */
export async function guardDesktop(call: Call, window: string | null): Promise<InputState> {
  const { desktop, signal, anyCorner } = call;
  const [state, monitors] = await Promise.all([
    desktop.backend.input.state(window, signal),
    desktop.backend.windows.monitors(signal),
  ]);
  if (desktop.name) await guardPersonsCorner(call);
  else if (stopsActions(call, state.pointer, monitors)) throw halted(anyCorner);
  const ours = desktop.hands.keys.map(modifierOf);
  return {
    ...state,
    buttons: state.buttons.filter((button) => !desktop.hands.holdsButton(button)),
    modifiers: state.modifiers.filter((modifier) => !ours.includes(modifier)),
  };
}

/** Refuses keys that, held down together, make a blocked chord, or one that leads out of the applications allowed. */
export function guardKeys(call: LookingCall, keys: readonly Key[]): void {
  const shortcut = !mayUse(call, ELSEWHERE) && blockedAmong(keys, DESKTOP_CHORDS);
  if (shortcut) {
    const message = `${shortcut} is the desktop's own shortcut, and this connection may use only some applications.`;
    throw new DeskError("blocked", `${message} Use windows to go to one of those.`);
  }
  const blocked = blockedAmong(keys, call.session.settings().blocked_chords);
  if (!blocked) return;
  throw new DeskError(
    "blocked",
    `${blocked} is never sent. The person can change "blocked_chords" in deskwatch's config.`,
  );
}

/** Whether the window belongs to the program that runs the connection's agent. */
export async function isOfHost({ desktop, session, signal }: LookingCall, window: WindowInfo): Promise<boolean> {
  if (session.pid === undefined || !mayHostAgent(window.app)) return false;
  session.hostPids ??= await desktop.backend.windows.ancestors(session.pid, signal);
  return session.hostPids.includes(window.pid);
}

/** A stray `type` must not run in the terminal that the agent itself lives in. */
export async function guardHost(call: LookingCall, window: WindowInfo, named: boolean): Promise<void> {
  if (named || !(await isOfHost(call, window))) return;
  throw new DeskError(
    "blocked",
    `${windowLabel(window)} belongs to the program that runs this agent. Pass window to say which window is meant.`,
  );
}

/** While the person made up their mind, a list may have given the element to another row. */
async function guardUnchanged({ desktop, signal }: LookingCall, window: WindowInfo, element: View): Promise<void> {
  const mirror = desktop.watcher.mirrors.find(window.id);
  await mirror?.reread(element.id, signal);
  if (element.isPiece || findView(mirror?.view, element.ref)?.name === element.name) return;
  throw new DeskError("stale", `The person has agreed, but ${elementLabel(element)} changed meanwhile. Look again.`);
}

export async function guardPlan(call: Call, { window, named = false, element, ...plan }: Plan): Promise<void> {
  await guardDesktop(call, null);
  const application = window ?? plan.application;
  const hasAsked = application !== null && (await guardUse(call, application ?? ELSEWHERE));
  if (!window) return;
  call.core.claims.enter(window, call.session.flow);
  if (hasAsked && element) await guardUnchanged(call, window, element);
  await guardHost(call, window, named);
  if (plan.input === "none") return;
  const modal = modalOver(call.desktop.watcher.list, window);
  if (modal) {
    throw new DeskError(
      "blocked",
      `The modal dialog ${labelFor(call, modal)} is open over ${windowLabel(window)}. Answer it first.`,
    );
  }
  if (element && !plan.whileDisabled) await awaitReady(call, window, element);
}

/** Activates the window, once, and waits until it is seen in front. */
export async function bringToFront(call: LookingCall, window: WindowInfo): Promise<void> {
  const { watcher, backend } = call.desktop;
  const frame = frameOf(watcher.list, window);
  const inFront = async (): Promise<true | undefined> => {
    const active = frontOf(await watcher.relist(call.signal));
    const now = watcher.window(frame.id);
    if (!now) throw new DeskError("stale", `${windowLabel(frame)} has closed. Call windows to see what is open.`);
    return (active === frame.id || active === modalOver(watcher.list, now)?.id) && !now.minimized ? true : undefined;
  };
  // A menu of the shell may be shown by any of its hidden windows, and closes when another is activated.
  const isShellMenu = frame.kind === "shell" && window.kind === "popup";
  if (frame.kind === "popup" || isShellMenu || (await inFront())) return;
  await backend.windows.activate(frame.id, call.signal);
  if (await until(call, ACTIVATION_MS, inFront)) return;
  throw new DeskError(
    "waiting_for_focus",
    `The desktop would not bring ${windowLabel(frame)} to the front. Ask the person to click it, then try again.`,
  );
}

export function guardHandsOff({ buttons, modifiers }: InputState): void {
  const held = [...modifiers, ...buttons.map((button) => `the ${button} mouse button`)];
  if (held.length === 0) return;
  const message = `The person is holding ${held.join(" and ")}. Try again when they have let go.`;
  throw new DeskError("blocked", message, { data: { held } });
}

/** Real input goes to whatever is in front, and mixes with whatever the person holds. */
export async function guardForeground(delivery: Delivery, window: WindowInfo | undefined): Promise<void> {
  if (whyNoForeground(delivery)) throw foregroundForbidden(delivery);
  await giveWay(delivery);
  const before = await guardDesktop(delivery, window?.id ?? null);
  guardHandsOff(before);
  if (!window) return;
  // A hung application would act on queued input whenever it woke up.
  await delivery.desktop.backend.windows.ping(frameOf(delivery.desktop.watcher.list, window).id, delivery.signal);
  await delivery.checkInvariant();
  const wasInFront = delivery.desktop.watcher.list.active === window.id;
  await bringToFront(delivery, window);
  // Windows hides what is held down for as long as an elevated window is in front.
  const state = wasInFront ? before : await guardDesktop(delivery, null);
  guardHandsOff(state);
  delivery.action.grabber = grabberOf(delivery, state, window);
}

async function guardStillBehind(call: Call, window: WindowInfo): Promise<void> {
  const { watcher } = call.desktop;
  const [list] = await Promise.all([watcher.relist(call.signal), guardDesktop(call, null)]);
  const modal = modalOver(list, window);
  if (watcher.window(window.id) && !modal) return;
  const what = modal ? `The dialog ${labelFor(call, modal)} opened` : `${windowLabel(window)} closed`;
  throw new DeskError("interrupted", `${what}, so the rest was not sent. Look before you go on.`);
}

/** Along the pointer's way, where what is held down may be ours. */
export async function guardUnderWay(delivery: Delivery): Promise<void> {
  await Promise.all([guardDesktop(delivery, null), delivery.checkInvariant()]);
}

/** Between the parts of a long input: the person has not stepped in, and the keys still go where they should. */
export async function guardStillInFront(delivery: Delivery, isRight: (active: WindowInfo) => boolean): Promise<void> {
  if (delivery.behind) return guardStillBehind(delivery, delivery.behind);
  const { watcher } = delivery.desktop;
  const [list, state] = await Promise.all([watcher.relist(delivery.signal), guardDesktop(delivery, null)]);
  guardHandsOff(state);
  const window = watcher.window(frontOf(list));
  if (!window || !isRight(window)) throw focusMoved(delivery, window);
  delivery.action.grabber = grabberOf(delivery, state, window);
}

export function focusMoved(call: LookingCall, to: WindowInfo | undefined): DeskError {
  const where = to ? `to ${labelFor(call, to)}` : "away";
  return new DeskError("interrupted", `The focus moved ${where}, so the rest was not sent. Look before you go on.`);
}

/** For what acts without a turn in the queue: starting an isolated desktop, or sending MiMo a turn. */
export async function guardUnqueued(call: Call): Promise<void> {
  guardAllowed(call);
  await guardPersonsCorner(call).catch((error) => Promise.reject(unsent(error)));
  if (call.core.scheduler.paused) throw pausedError("no");
}
