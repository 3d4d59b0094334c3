/** `act`: an element's own operations, with a real click standing in where it lacks one. */

import { DeskError, hasCode } from "../../../streams/errors.js";
import { isActionable, pathTo, type View } from "../../../streams/mirror/view.js";
import type { Role } from "../../../streams/model.js";
import type { Node } from "../../../streams/ports.js";
import { fold, quote } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import { isNamed, spotOf } from "../input/aim.js";
import { takeFocus } from "../input/focus.js";
import { tap } from "../input/keys.js";
import { clickSpot } from "../input/mouse.js";
import { operate } from "../input/operate.js";
import type { Action } from "../pipeline/action.js";
import { giveWay } from "../pipeline/giving-way.js";
import type { Plan, Verification } from "../pipeline/plan.js";
import { resolveTarget } from "../query/target.js";
import { elementLabel } from "../render/lines.js";
import { type Found, HINTS_ONLY, hugeBelow, scopeOf, until } from "../windows/look.js";
import { best, likeliest, matchFolded } from "../windows/names.js";
import { byClick } from "./pointer.js";
import { planReveal } from "./reveal.js";
import { planSelectText } from "./selection.js";
import { planTypeInto } from "./typing.js";

export const ELEMENT_ACTIONS = [
  "invoke",
  "toggle",
  "check",
  "uncheck",
  "expand",
  "collapse",
  "select",
  "set_value",
  "focus",
  "scroll_into_view",
  "select_text",
] as const;

export interface Act {
  target: string;
  window?: string;
  action: (typeof ELEMENT_ACTIONS)[number];
  value?: string;
}

const OPTIONS: ReadonlySet<Role> = new Set(["listitem", "menuitem", "treeitem", "tab", "radio", "row", "cell"]);
const CHECKABLE: ReadonlySet<Role> = new Set(["checkbox", "radio", "switch", "menuitem"]);
const OUTCOME_WAIT_MS = 1500;
const CANDIDATES = 20;

/** Waits until the element is as the action should have left it. One that has gone meanwhile proves nothing. */
async function becomes(
  call: LookingCall,
  { mirror, view }: Found,
  isDone: (now: View) => boolean,
  what: string,
): Promise<Verification> {
  const look = async (): Promise<Verification | undefined> => {
    await mirror.reread(view.id, call.signal);
    const now = mirror.view && pathTo(mirror.view, view.ref)?.at(-1);
    if (!now) return "not_performed";
    return isDone(now) ? "verified" : undefined;
  };
  const verification = await until(call, OUTCOME_WAIT_MS, look, HINTS_ONLY);
  if (verification) return verification;
  throw new DeskError(
    "unverified",
    `${elementLabel(view)} was asked, but is not ${what}. Look at it before you try again.`,
  );
}

interface Option {
  mirror: Found["mirror"];
  node: Node;
  name: string;
}

/** The options in a list or combo box, those of a closed list too, and in the popups of its window. */
export function optionsOf(call: LookingCall, { mirror, view }: Found): Option[] {
  const within = (each: Found["mirror"], id: string | undefined): Option[] => {
    const nodes = id === undefined ? [] : (each.tree?.descendants(id) ?? []);
    const nameOf = (node: Node): string =>
      node.name || (each.tree?.descendants(node.id).find(({ name }) => name)?.name ?? "");
    const options = nodes.filter(({ role }) => OPTIONS.has(role));
    const inner = new Set(options.flatMap((node) => (node.role === "row" ? [] : node.children)));
    return options
      .filter(({ id, role }) => role !== "row" && !inner.has(id))
      .map((node) => ({ mirror: each, node, name: nameOf(node) }));
  };
  const own = within(mirror, view.id);
  if (own.length > 0 || view.role !== "combobox") return own;
  return scopeOf(call, [mirror.window]).flatMap((popup) => (popup === mirror ? [] : within(popup, popup.tree?.rootId)));
}

function pick(options: Option[], { view }: Found, value: string): Option {
  const wanted = fold(value);
  const matches = best(options, ({ name }) => matchFolded(fold(name), wanted));
  if (matches.length === 1) return matches[0] as Option;
  const offered =
    matches.length > 0 ? matches.slice(0, CANDIDATES) : likeliest(options, ({ name }) => name, value, CANDIDATES);
  const details = { data: { candidates: offered.map(({ name }) => name) } };
  if (matches.length === 0 && hugeBelow(view).length > 0) {
    const message = `No option in view of ${elementLabel(view)} matches ${quote(value)}, and it has more. Scroll with until, or type the option.`;
    throw new DeskError("incomplete", message, details);
  }
  throw new DeskError(
    matches.length > 0 ? "ambiguous" : "not_found",
    `${matches.length || "No"} options of ${elementLabel(view)} match ${quote(value)}. Pass one of the candidates as value.`,
    details,
  );
}

/** Picks an option by name. Some combo boxes have options only while they are open. */
function planChoice(call: LookingCall, found: Found, value: string): Pick<Plan, "pattern" | "foreground" | "verify"> {
  const { mirror, view } = found;
  const isCombo = view.role === "combobox";
  const known = optionsOf(call, found);
  let chosen = known.length > 0 || !isCombo ? pick(known, found, value) : undefined;
  const opened = async (usable: (option: Option) => boolean): Promise<Option> => {
    const look = async (): Promise<Option[] | undefined> => {
      await call.desktop.watcher.relist(call.signal);
      await Promise.all(scopeOf(call, [mirror.window]).map((each) => each.ready({ maxAgeMs: 0 }, call.signal)));
      const options = optionsOf(call, found).filter(usable);
      return options.length > 0 ? options : undefined;
    };
    return pick((await until(call, OUTCOME_WAIT_MS, look, HINTS_ONLY)) ?? [], found, value);
  };
  const shown = ({ mirror: own, node }: Option): Found | undefined => {
    const visit = (each: View): View | undefined =>
      each.id === node.id ? each : each.children.map(visit).find(Boolean);
    const match = own.view && visit(own.view);
    return match && { mirror: own, view: match };
  };
  return {
    pattern: async (delivery) => {
      if (chosen) return operate(delivery, { mirror: chosen.mirror, view: chosen.node }, { kind: "select" });
      // GTK 4's options take only a click. Opened and closed again, the box is as it was, so that route is still free.
      const prepare = (kind: "expand" | "collapse"): Promise<void> => operate(delivery.preparing(), found, { kind });
      // A request that fails without a refusal may yet open the list.
      await prepare("expand").catch((error) => delivery.send(() => Promise.reject(error)));
      try {
        chosen = await opened(() => true);
        await operate(delivery, { mirror: chosen.mirror, view: chosen.node }, { kind: "select" });
      } catch (error) {
        // A list that stays open counts as delivered, unless a click is still to choose from it.
        await prepare("collapse").catch(async () => {
          if (!hasCode(error, "unsupported")) await delivery.send(async () => {});
        });
        throw error;
      }
      await prepare("collapse").catch((error) => {
        if (!hasCode(error, "unsupported", "stale")) throw error;
      });
    },
    foreground: async (delivery) => {
      if (isCombo && !view.states.includes("expanded")) await clickSpot(delivery, spotOf(found));
      try {
        chosen = await opened((option) => shown(option) !== undefined);
      } catch (error) {
        if (isCombo && !call.signal.aborted) await tap(delivery, { modifiers: [], key: "Escape" });
        throw error;
      }
      await clickSpot(delivery, spotOf(shown(chosen) as Found));
    },
    verify: async () => {
      const name = fold(chosen?.name ?? value);
      if (!isCombo || view.value === undefined) return "not_performed";
      return becomes(call, found, (now) => fold(now.value ?? "") === name, `set to ${quote(value)}`);
    },
  };
}

async function planOperation(call: LookingCall, found: Found, { action, value }: Act): Promise<Partial<Plan>> {
  const { view } = found;
  const click = byClick(spotOf(found));
  const already: Partial<Plan> = {
    pattern: async () => {},
    background: async () => {},
    foreground: async () => {},
    verify: async () => "preexisting",
  };
  const lacks = (what: string): DeskError =>
    new DeskError("unsupported", `${elementLabel(view)} can't be ${what}. Use click, or pick another element.`);
  switch (action) {
    case "check":
    case "uncheck": {
      const isDone = ({ states }: View): boolean => states.includes("checked") === (action === "check");
      if (!CHECKABLE.has(view.role) && !view.actions.includes("toggle")) throw lacks(`${action}ed`);
      if (isDone(view)) return already;
      if (view.role === "radio" && action === "uncheck") throw lacks("unchecked but by checking another");
      const kind = (["toggle", "select", "invoke"] as const).find((each) => view.actions.includes(each)) ?? "toggle";
      const verify = (): Promise<Verification> => becomes(call, found, isDone, `${action}ed`);
      return { pattern: (delivery) => operate(delivery, found, { kind }), ...click, verify };
    }
    case "expand":
    case "collapse":
      if (view.states.includes(action === "expand" ? "expanded" : "collapsed")) return already;
      return {
        pattern: (delivery) => operate(delivery, found, { kind: action }),
        ...(view.actions.includes(action) && click),
      };
    case "select":
      if (value !== undefined) return planChoice(call, found, value);
      return {
        pattern: (delivery) => operate(delivery, found, { kind: action }),
        ...(OPTIONS.has(view.role) && click),
      };
    case "set_value": {
      if (view.role === "combobox") return planChoice(call, found, value as string);
      if (view.states.includes("readonly") || !view.actions.includes("set_value")) throw lacks("given a value");
      if (value?.trim() === "" || !Number.isFinite(Number(value))) {
        throw new DeskError("invalid", `${elementLabel(view)} takes a number as value.`);
      }
      const verify = (): Promise<Verification> =>
        becomes(
          call,
          found,
          (now) => Math.abs(Number.parseFloat(now.value ?? "") - Number(value)) < 1e-6,
          `at ${Number(value)}`,
        );
      return { pattern: (delivery) => operate(delivery, found, { kind: action, value: value as string }), verify };
    }
    case "select_text":
      return planSelectText(call, found, value as string);
    case "focus":
      return {
        pattern: (delivery) => giveWay(delivery).then(() => operate(delivery, found, { kind: action })),
        foreground: (delivery) => takeFocus(delivery, found),
      };
    case "scroll_into_view":
      return { pattern: (delivery) => operate(delivery, found, { kind: action }), input: "none" };
    default:
      return {
        pattern: (delivery) => operate(delivery, found, { kind: action }),
        ...(isActionable(view) && click),
      };
  }
}

export async function planAct(action: Action, args: Act): Promise<Plan> {
  const { action: verb, value } = args;
  const prefer = (view: View): boolean =>
    verb === "set_value" || verb === "select_text"
      ? view.actions.includes("set_value") || view.editable
      : value !== undefined && view.role === "combobox";
  const on = ({ view }: Found): Promise<Plan> => planAct(action, { ...args, target: view.ref });
  const revealing = await planReveal(action, { ...args, verb, prefer }, on);
  if (revealing) return revealing;
  const found = await resolveTarget(action, args.target, { window: args.window, prefer });
  const { mirror, view } = found;
  const named = isNamed(args, found);
  const isRange = view.role === "spinbutton" && view.actions.includes("set_value") && Number.isFinite(Number(value));
  if (verb === "set_value" && view.editable && !isRange) {
    return planTypeInto(action, { text: value as string, clear: true }, mirror.window, found, named);
  }
  const choice = verb === "select" && value !== undefined ? `${quote(value)} in ` : "";
  return {
    verb,
    isPress: verb === "invoke",
    summary: () => `${verb} ${choice}${elementLabel(view)}`,
    window: mirror.window,
    named,
    element: view,
    ...(await planOperation(action, found, args)),
  };
}
