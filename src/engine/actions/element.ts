/** `act`: an element's own operations, with a real click standing in where it lacks one. */

import { DeskError } from "../../../streams/errors.js";
import { anywhere, isActionable, type View } from "../../../streams/mirror/view.js";
import type { Role } from "../../../streams/model.js";
import { quote } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import { inPage, isNamed, spotOf } from "../input/aim.js";
import { takeFocus } from "../input/focus.js";
import { operate } from "../input/operate.js";
import type { Action } from "../pipeline/action.js";
import { giveWay } from "../pipeline/giving-way.js";
import type { Deliver, Plan } from "../pipeline/plan.js";
import { cellsNamed, cellsOf } from "../query/address.js";
import { confirm, resolveTarget } from "../query/target.js";
import { elementLabel } from "../render/lines.js";
import type { Found } from "../windows/look.js";
import { mayHoldCalendar, planCalendar } from "./calendar.js";
import { isGridCell, planCell } from "./cell.js";
import { planChoice, planChoices } from "./choice.js";
import { needsPointer, opensOnlyByInput } from "./click-effect.js";
import { TREE_ROWS } from "./contents.js";
import { isDateField, planDateField } from "./date-field.js";
import { planFill } from "./fill.js";
import { planHandle } from "./handle.js";
import { widgetMeant } from "./meant.js";
import { parseMoment } from "./moment.js";
import { numberOf } from "./numbers.js";
import { isSplit, pressInRow } from "./openers.js";
import { namesIn, OPTIONS, opensList, optionsOf } from "./options.js";
import { byClick } from "./pointer.js";
import { planRange } from "./range.js";
import { planReveal } from "./reveal.js";
import { planSelectText } from "./selection.js";
import { planSuggestion } from "./suggestion.js";
import { planTypeInto } from "./typing.js";
import { ALREADY, awaited, becomes, latest, type Working } from "./widget.js";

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
  "caret_after",
] as const;

export interface Act {
  target: string;
  window?: string;
  action: (typeof ELEMENT_ACTIONS)[number];
  /** For `select` it may be a JSON array of names. */
  value?: string;
}

const CHECKABLE: ReadonlySet<Role> = new Set(["checkbox", "radio", "switch", "menuitem"]);

const holdsOptions = anywhere(({ role }) => OPTIONS.has(role) && role !== "row" && role !== "cell");

function planCheck(call: LookingCall, found: Found, action: "check" | "uncheck"): Working {
  const { view } = found;
  const stateOf = ({ states }: View): string =>
    states.includes("mixed") ? "mixed" : states.includes("checked") ? "check" : "uncheck";
  if (stateOf(view) === action) return ALREADY;
  const kind = (["toggle", "select", "invoke"] as const).find((each) => view.actions.includes(each)) ?? "toggle";
  const asOftenAsNeeded =
    (press: Deliver): Deliver =>
    async (delivery) => {
      await press(delivery);
      if (view.role !== "checkbox") return;
      const read = (): Promise<View | undefined> => latest(call, found);
      const now = await awaited(call, read, (each) => !each || stateOf(each) !== stateOf(view));
      // A box with three states may pass through the third.
      if (now && ![stateOf(view), action].includes(stateOf(now))) await press(delivery);
    };
  const { foreground, background } = byClick(spotOf(found));
  return {
    pattern: asOftenAsNeeded((delivery) => operate(delivery, found, { kind })),
    foreground: foreground && asOftenAsNeeded(foreground),
    background: background && asOftenAsNeeded(background),
    verify: () => becomes(call, found, (now) => stateOf(now) === action, `${action}ed`),
  };
}

function planFold(call: LookingCall, found: Found, action: "expand" | "collapse"): Working {
  const { view } = found;
  const state = action === "expand" ? "expanded" : "collapsed";
  if (view.states.includes(state)) return ALREADY;
  const pattern: Deliver = (delivery) => operate(delivery, found, { kind: action });
  if (!view.actions.includes(action) || isSplit(found)) return { pattern };
  const isRow = TREE_ROWS.has(view.role);
  const byArrow: Deliver = (delivery) => pressInRow(delivery, found, action === "expand" ? "Right" : "Left");
  const isDone = ({ states }: View): boolean => states.includes(state);
  return {
    pattern,
    ...byClick(spotOf(found)),
    ...(isRow && { foreground: byArrow }),
    // In a page the operation is a click, which may open a row's link and not its branch.
    patternIsPartial: isRow && inPage(found),
    // A toolkit's menu says that it is collapsed also while it is open, and Firefox says so of a box.
    verify:
      isRow || (inPage(found) && view.role !== "combobox") ? () => becomes(call, found, isDone, state) : undefined,
  };
}

function planSelect(call: LookingCall, found: Found, value: string): Working {
  const { view } = found;
  const listed = namesIn(value);
  const names = listed ?? [value];
  const [name] = names;
  const takesSeveral = view.states.includes("multiple") && (listed !== undefined || inPage(found));
  if (name !== undefined && names.length === 1 && !takesSeveral) {
    const suggests = view.editable && (view.role === "textbox" || inPage(found));
    return suggests ? planSuggestion(call, found, name) : planChoice(call, found, name);
  }
  // Only a page's list is sure to say that it takes several, and a combo box of the desktop never does.
  const takesOne = inPage(found)
    ? !takesSeveral && (view.editable || optionsOf(call, found).length > 0)
    : opensList(view) || view.editable;
  if (takesOne) throw new DeskError("invalid", `${elementLabel(view)} takes one option. Pass one name as value.`);
  return planChoices(call, found, names);
}

/** Undefined if it is no widget that takes such a value. */
function planValue(call: LookingCall, found: Found, value: string): Working | undefined {
  const { role, states, actions } = found.view;
  if (isDateField(found.view)) return planDateField(call, found, value);
  const date = parseMoment(value);
  const isRange = role === "slider" || role === "spinbutton";
  const hasOptions = role === "combobox" && optionsOf(call, found).length > 0;
  if (date?.day !== undefined && !isRange && !hasOptions && mayHoldCalendar(found))
    return planCalendar(call, found, date);
  if (role === "combobox") return planChoice(call, found, value);
  // A spin button that is read-only may still have its buttons.
  if (states.includes("readonly") && role !== "spinbutton") return undefined;
  if (isRange || actions.includes("set_value")) return planRange(call, found, value);
  const mayBeHandle = states.includes("clickable") && !Number.isNaN(numberOf(value));
  return mayBeHandle ? planHandle(call, found, numberOf(value)) : undefined;
}

async function planOperation(call: LookingCall, found: Found, { action, value }: Act): Promise<Working> {
  const { view } = found;
  const click = byClick(spotOf(found));
  const lacks = (what: string): DeskError =>
    new DeskError("unsupported", `${elementLabel(view)} can't be ${what}. Use click, or pick another element.`);
  switch (action) {
    case "check":
    case "uncheck":
      if (!isFor(action, false, view)) throw lacks(`${action}ed`);
      if (view.role === "radio" && action === "uncheck" && view.states.includes("checked"))
        throw lacks("unchecked but by checking another");
      return planCheck(call, found, action);
    case "expand":
    case "collapse":
      return planFold(call, found, action);
    case "select":
      if (value !== undefined) return planSelect(call, found, value);
      return {
        pattern: (delivery) => operate(delivery, found, { kind: action }),
        ...(OPTIONS.has(view.role) && click),
      };
    case "set_value": {
      const working = planValue(call, found, value as string);
      if (working) return working;
      if (parseMoment(value as string)?.day === undefined) throw lacks("given a value");
      const message = `Nothing says that ${elementLabel(view)} opens a calendar. If it does, click it, and pass the calendar as target.`;
      throw new DeskError("unsupported", message);
    }
    case "select_text":
    case "caret_after":
      return planSelectText(call, found, action, value);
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

/** Whether the element is of the kind that the action is for. */
function isFor(verb: Act["action"], hasValue: boolean, view: View): boolean {
  switch (verb) {
    case "select_text":
    case "caret_after":
      return view.paged || isFor("set_value", hasValue, view);
    case "set_value":
      return view.actions.includes("set_value") || view.editable || view.value !== undefined;
    case "select":
      return hasValue ? view.editable || opensList(view) || holdsOptions(view) : OPTIONS.has(view.role);
    case "expand":
    case "collapse":
      return view.states.includes("expanded") || view.states.includes("collapsed");
    case "check":
    case "uncheck":
      return CHECKABLE.has(view.role) || view.actions.includes("toggle");
    default:
      return false;
  }
}

export async function planAct(action: Action, args: Act): Promise<Plan> {
  const { action: verb, value } = args;
  const given = verb !== "select" || value === undefined ? undefined : (namesIn(value) ?? [value]);
  const prefer = (view: View): boolean => isFor(verb, value !== undefined, view);
  const on = ({ view }: Found): Promise<Plan> => planAct(action, { ...args, target: view.ref });
  const cells = verb === "set_value" ? await cellsNamed(action, args) : undefined;
  if (cells) return planFill(action, cells, { text: value as string, clear: true }, args.window !== undefined);
  const onlySelects = ["select", "focus", "scroll_into_view"].includes(verb);
  const revealing = await planReveal(action, { ...args, verb, prefer, onlySelects }, on);
  if (revealing) return revealing;
  const match = await resolveTarget(action, args.target, { window: args.window, prefer });
  const meant = verb === "select_text" || verb === "caret_after" ? match : widgetMeant(match, args.target, prefer);
  const found = meant === match ? match : await confirm(action, meant);
  const { mirror, view } = found;
  const named = isNamed(args, match);
  const cell = verb === "set_value" ? cellsOf(found) : undefined;
  if (cell) return planFill(action, cell, { text: value as string, clear: true }, named);
  if (verb === "set_value" && isGridCell(action, found)) return { ...planCell(action, found, value as string), named };
  const isRange = view.role === "spinbutton" && view.actions.includes("set_value") && !Number.isNaN(numberOf(value));
  if (verb === "set_value" && view.editable && !isRange && !isDateField(view)) {
    return planTypeInto(action, { text: value as string, clear: true }, mirror.window, found, named);
  }
  const choice = given ? `${given.map((name) => quote(name)).join(", ") || "nothing"} in ` : "";
  return {
    verb,
    isPress: verb === "invoke",
    summary: () => `${verb} ${choice}${elementLabel(view)}`,
    window: mirror.window,
    named,
    element: view,
    patternIsPartial:
      (verb !== "focus" && needsPointer(found)) || (/expand|invoke/.test(verb) && opensOnlyByInput(found)),
    ...(await planOperation(action, found, args)),
  };
}
