/** Notes an agent's action for `save`, just before it is sent, while its refs still mean something. */
import { parseChords } from "../../../streams/chords.js";
import { focusIn } from "../../../streams/mirror/view.js";
import type { Point } from "../../../streams/model.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { fold } from "../../../streams/text.js";
import type { Call, LookingCall } from "../call/call.js";
import { screenPoint } from "../input/aim.js";
import { isTextField } from "../input/field.js";
import type { Plan } from "../pipeline/plan.js";
import { parseSelector } from "../query/selector.js";
import { findRef } from "../query/target.js";
import { HINTS_ONLY, scopeOf } from "../windows/look.js";
import { frameOf, windowAt } from "../windows/naming.js";
import { describe, everythingIn, matchesOf, type Sighted } from "./marks.js";
import { aimedAt, asMeant, atFocus, isWhole, noteIn, pointedAt, type Setting, withoutText } from "./noting.js";
import type { FlowStep } from "./step.js";
import { type Still, stillOf, viewIn } from "./still.js";
import type { Noted, Pending } from "./trail.js";

function settingOf({ desktop: { watcher } }: LookingCall, window: WindowInfo): Setting {
  const mirror = watcher.mirrors.find(window.id);
  return { window, content: mirror?.view && { mirror, root: mirror.view } };
}

function byRef(call: LookingCall, ref: string | undefined): Sighted | undefined {
  const found = ref === undefined ? undefined : findRef(call, ref);
  return found?.mirror.view && { ...found, root: found.mirror.view };
}

/** The selector, with another in place of a ref that it begins with. Undefined if that ref is shown no more. */
export function withoutRef(call: LookingCall, selector: string): string | undefined {
  const [, ref, rest = ""] = /^\s*(e\d+)\b(?:[^>]*?(\s>\s.*))?/s.exec(selector) ?? [];
  const found = byRef(call, ref);
  return ref === undefined ? selector : found && describe(found).selector + rest;
}

/** The element that the selector means now, if that is in view and there is no doubt about it. */
function meantBy(call: LookingCall, window: WindowInfo, selector: string, { element }: Plan): Sighted | undefined {
  const { ref } = parseSelector(selector);
  if (ref !== undefined) return byRef(call, ref);
  const inEach = scopeOf(call, [window]).map((mirror) =>
    mirror.view ? matchesOf(everythingIn({ mirror, root: mirror.view }), selector) : [],
  );
  // A label may stand for its field, and an action may prefer one of several matches.
  const planned = element && !element.isPiece ? byRef(call, element.ref) : undefined;
  const matches = inEach.find((each) => each.length > 0) ?? [];
  if (matches.some(({ view }) => view.isPiece)) return undefined;
  return matches.length > 1 ? matches.find(({ view }) => view.ref === planned?.view.ref) : matches[0];
}

async function atPoint(call: Call, noted: Noted, point: Point, key: "target" | "to_target"): Promise<Noted> {
  const { accessibility } = call.desktop.backend;
  const { window, content } = settingOf(call, call.desktop.watcher.window(noted.window) as WindowInfo);
  const ids = content ? await accessibility.hit(window, content.root.id, point, call.signal).catch(() => []) : [];
  const all = content ? everythingIn(content) : [];
  const found = ids.map((id) => all.find(({ view }) => view.id === id)).find(Boolean);
  if (found && isWhole(found.view) && !found.view.multiline) return aimedAt(noted, found, key);
  const [place] = found ? await accessibility.locate(window, [found.view.id], call.signal) : [];
  if (!found || !place) return pointedAt(noted, point, window.client, key);
  return pointedAt(aimedAt(noted, found, key), point, place.rect, key);
}

const isCharacters = (keys: unknown): boolean =>
  parseChords(String(keys)).some(({ key, modifiers }) => [...key].length === 1 && !modifiers.includes("Control"));

/** Whether the step puts text of its own into its field. */
const writes = ({ tool, action, secret, keys }: FlowStep): boolean =>
  (tool === "type" && secret === undefined) || action === "set_value" || (tool === "press" && isCharacters(keys));

async function aimed(call: Call, given: FlowStep, plan: Plan, window: WindowInfo): Promise<[Noted, Sighted?]> {
  const { x, y, to_x, to_y, shot, via, window: _, ...step } = given;
  const setting = settingOf(call, window);
  let noted = noteIn(setting, step);
  const pointOf = (left: unknown, top: unknown): Promise<Point> =>
    screenPoint(call, { x: Number(left), y: Number(top) }, shot as string | undefined);
  const isField = plan.element && isTextField(plan.element);
  const own = step.target === undefined ? undefined : meantBy(call, window, step.target, plan);
  const found = isField && (writes(step) || step.tool === "type") ? byRef(call, plan.element?.ref) : own;
  if (found) noted = aimedAt(noted, found);
  else if (step.target !== undefined) noted.step.target = withoutRef(call, step.target) ?? step.target;
  else if (x !== undefined) noted = await atPoint(call, noted, await pointOf(x, y), "target");
  else if (step.tool === "type" || step.tool === "press") noted = atFocus(noted, setting);
  if (step.to_target !== undefined) {
    const goal = meantBy(call, window, step.to_target, { ...plan, element: undefined });
    const isOwn = goal && frameOf(call.desktop.watcher.list, goal.mirror.window).id === window.id;
    if (isOwn) noted = aimedAt(noted, goal, "to_target");
    else noted.step.to_target = withoutRef(call, step.to_target) ?? step.to_target;
    if (goal && !isOwn) noted.step.to_window = goal.mirror.window.title;
  } else if (to_x !== undefined) {
    const point = await pointOf(to_x, to_y);
    if ((await windowAt(call, point))?.id !== window.id) throw new Error("It ends at a point of another window.");
    noted = await atPoint(call, noted, point, "to_target");
  }
  if (Array.isArray(via)) {
    const points = await Promise.all(via.map(([left, top]) => pointOf(left, top)));
    noted.step.via = points.map((point) => [point.x - window.client.x, point.y - window.client.y]);
  }
  return [noted, found];
}

/** `step` has the tool's name, and the arguments that differ from their defaults. Rejects if no flow could repeat it. */
export async function pendingOf(call: Call, step: FlowStep, plan: Plan): Promise<Pending> {
  const { watcher } = call.desktop;
  const window = plan.window && frameOf(watcher.list, plan.window);
  const look = (): Still => stillOf(watcher, ({ pid }) => pid === window?.pid);
  if (!window && step.x !== undefined && step.tool !== "windows") throw new Error("It is at a point of no window.");
  if (!window) return { noted: { step }, before: look(), look };
  const { window: _, ...bare } = step;
  if (step.tool !== "windows") await watcher.mirrors.use(window).ready(HINTS_ONLY, call.signal);
  const before = look();
  const [plain, found] =
    step.tool === "windows" ? [noteIn(settingOf(call, window), bare)] : await aimed(call, step, plan, window);
  const isPlainClick = step.tool === "click" && !step.button && !step.count && !step.modifiers;
  const noted = found && isPlainClick ? asMeant(plain, found) : plain;
  if (typeof step.until === "string") noted.step.until = withoutRef(call, step.until) ?? step.until;
  const { content } = settingOf(call, window);
  const focus = content && focusIn(content.root);
  const field = found ?? (content && focus && { ...content, view: focus });
  const revise = (after: Still): Noted => {
    // GTK 4 shows that a field is for a password only once there is one in it.
    const now = field && viewIn(after, field.view.ref);
    if (field && writes(step) && [field.view, now].some((view) => view?.states.includes("password")))
      return withoutText(noted, field);
    // A run takes no part of a name for the whole.
    const isOption = step.action === "select" && fold(now?.value ?? "").includes(fold(String(step.value)));
    const value = plan.chosen?.() ?? (isOption ? now?.value : undefined);
    return value === undefined ? noted : { ...noted, step: { ...noted.step, value } };
  };
  return { noted, before, look, revise };
}

/** A wait that has held, with a selector in place of its ref. Undefined if it is about what has gone. */
export function waitOf(call: LookingCall, step: FlowStep): FlowStep | undefined {
  const named = call.desktop.watcher.window(step.window);
  const target = step.target === undefined ? undefined : withoutRef(call, step.target);
  if ((step.target !== undefined && !target) || (/^\d{4,}$/.test(step.window ?? "") && !named)) return undefined;
  return { ...step, target, window: named ? named.app : step.window };
}
