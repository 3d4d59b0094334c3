/** What a browser tells of a page's elements besides their roles: which take clicks, which flow as text, and their ARIA states. */
import type { Role, State } from "../../../streams/model.js";
import { C } from "../com/declarations.js";
import type { Element } from "../com/element.js";
import { withStates } from "../tree.js";
import type { Description } from "./describe.js";
import { profileOf } from "./profiles.js";
import { ariaOf, hasAria, isSpan } from "./roles.js";

/** The roles of what is always a part of a line. A `span` can't be told from a `div`, and so counts as a block. */
const PHRASES = ["code", "deletion", "emphasis", "insertion", "mark", "strong", "subscript", "superscript", "time"];
const FIXABLE: Role[] = ["checkbox", "slider"];

/** A label is named by its own text, and only passes a click on to its control. */
function isLabel(element: Element): boolean {
  const isText = element.number("LegacyIAccessibleRole") === C.ROLE_SYSTEM_STATICTEXT;
  return element.type === "Group" && (isText || element.string("AriaRole") === "description");
}

function isInline(element: Element, { role, name }: Description, isEmpty: boolean): boolean {
  if (name) return isSpan(element) && isEmpty;
  // Chromium gives a mark, a subscript and a superscript no role of their own.
  const isUntold = role === "text" && ["description", "group"].includes(element.string("AriaRole"));
  return isUntold || PHRASES.includes(element.string("AriaRole"));
}

/** Chromium's fields for dates and times have a value and no text. Gecko's have no ARIA role, and take the focus. */
function isPicker(element: Element): boolean {
  const aria = element.string("AriaRole");
  if (aria === "") return element.is("IsKeyboardFocusable");
  return (
    ["group", "textbox"].includes(aria) &&
    element.is("IsValuePatternAvailable") &&
    !element.is("IsTextPatternAvailable")
  );
}

function takesClicks(element: Element, { role, actions }: Description, isEmpty: boolean): boolean {
  if (isLabel(element) || (isSpan(element) && isEmpty)) return false;
  // A slider's handle takes the focus and has nothing in it, and the track hears its clicks.
  if (role === "group" && (isPicker(element) || (isEmpty && element.is("IsKeyboardFocusable")))) return true;
  // Gecko also offers Invoke for what only lies within something that takes clicks.
  return actions.includes("invoke") && !/^click ?ancestor$/i.test(element.string("LegacyIAccessibleDefaultAction"));
}

function flagsOf(element: Element, { role, states, actions }: Description): Partial<Record<State, unknown>> {
  const msaa = (profileOf(element).statesInMsaa && element.number("LegacyIAccessibleState")) || 0;
  const sort = ariaOf(element, "sort");
  return {
    active: role === "listitem" && actions.includes("select") && states.includes("focused"),
    current: hasAria(element, "current"),
    haspopup: role !== "combobox" && msaa & C.STATE_SYSTEM_HASPOPUP,
    sorted: hasAria(element, "sort"),
    ascending: sort === "ascending",
    descending: sort === "descending",
    // Gecko has put two of MSAA's unused states to this use.
    required: msaa & C.STATE_SYSTEM_ALERT_LOW,
    invalid: msaa & C.STATE_SYSTEM_ALERT_HIGH,
    readonly: FIXABLE.includes(role) && hasAria(element, "readonly"),
  };
}

export interface Standing {
  /** It has no children. */
  isEmpty: boolean;
  struck: boolean;
}

/** The description of an element that lies in a page, from what any element says of itself. */
export function inPage(element: Element, plain: Description, { isEmpty, struck }: Standing): Description {
  const others = plain.actions.filter((action) => action !== "invoke");
  return {
    ...plain,
    name: isLabel(element) && !isEmpty ? "" : plain.name,
    states: withStates(plain.states, { ...flagsOf(element, plain), struck }),
    actions: takesClicks(element, plain, isEmpty) ? ["invoke", ...others] : others,
    ...(isInline(element, plain, isEmpty) && { inline: true }),
  };
}
