/** The numbers of sliders, spin buttons and progress bars. */
import type { Facts, Role } from "../../../streams/model.js";
import type { Element } from "../com/element.js";
import { clip } from "../tree.js";
import { ariaOf, inBrowser } from "./roles.js";

/** Programs give the ends of their number type where they mean no limit. */
const NO_LIMIT = 2 ** 31 - 1;

/** Chromium keeps its numbers with single precision, so that its 0.1 arrives as 0.10000000149. */
function numberOf(element: Element, property: `RangeValue${"Value" | "Minimum" | "Maximum"}`): number | undefined {
  const number = element.number(property);
  const isWidened = number && !Number.isInteger(number) && Math.fround(number) === number && inBrowser(element);
  return isWidened ? Number(number.toPrecision(7)) : number;
}

/** Empty if it has no limits. For an end that is not set, Chromium gives 0 and Gecko gives no number. */
export function endsOf(element: Element): Pick<Facts, "min" | "max"> {
  const [min, max] = [numberOf(element, "RangeValueMinimum"), numberOf(element, "RangeValueMaximum")];
  if (min === undefined || max === undefined || min > max || (min === 0 && max === 0)) return {};
  return Math.max(-min, max) < NO_LIMIT ? { min, max } : {};
}

/** A spin button that is empty has 0 as its number. A part of a date also has it as its text, and shows a placeholder. */
function spinTextOf(element: Element, text: string): string | undefined {
  if (text === "" || element.is("IsTextPatternAvailable")) return text;
  const isUnset = element.string("HelpText") !== "" || (endsOf(element).min ?? 0) > 0;
  return text === "0" && isUnset && inBrowser(element) ? "" : undefined;
}

/** The value of an element that may have a number besides its `text`. */
export function shownValueOf(element: Element, role: Role, text: string | undefined): string | undefined {
  const typed = role === "spinbutton" && text !== undefined ? spinTextOf(element, text) : undefined;
  return typed ?? numberOf(element, "RangeValueValue")?.toString() ?? text;
}

/** `text` is what its Value pattern gives. */
export function rangeFactsOf(element: Element, role: Role, text: string | undefined): Facts {
  if (role !== "slider" && role !== "spinbutton" && role !== "progressbar") return {};
  const words = (ariaOf(element, "valuetext") ?? text ?? "").trim();
  const isTelling = Number.isNaN(Number(words)) && words !== shownValueOf(element, role, text);
  return { ...(role !== "progressbar" && endsOf(element)), ...(isTelling && { text: clip(words) }) };
}
