/**
 * Makes one field of the spin buttons that hold a date or a time. Their names and their order depend on the locale, so
 * each is known by its range, and by its name only where it tells no range, as in Firefox.
 */
import { fold } from "../text.js";
import type { View } from "./view.js";

/** The languages in which the words of dates are known. */
export const LANGUAGES =
  "en de fr es pt it nl sv da nb fi pl cs sk hu ro el tr ru uk bg he ar hi th vi id ja ko zh zh-TW".split(" ");

/** In the order of ISO 8601. `half` is AM or PM. */
export type Unit = "year" | "month" | "day" | "hour" | "minute" | "second" | "half";
export type DateParts = Partial<Record<Unit, View>>;

/** Each unit's place in a format, with the mark before it. */
const PLACES = { year: "YYYY", month: "-MM", day: "-DD", hour: " hh", minute: ":mm", second: ":ss" } as const;
const AFTERNOON = /^(2$|p|午後|下午|오후|م|ch|ös|μμ|μ\.μ)/i;

const USUAL_MAX = { year: 9999, month: 12, day: 31, hour: 24, minute: 59, second: 59, dayPeriod: 2 } as const;
let maxByWord: [string, number][] | undefined;

/** The end of the range of the unit with which this name begins, in any common language. */
function maxByName(name: string): number {
  maxByWord ??= LANGUAGES.flatMap((language) => {
    const words = new Intl.DisplayNames(language, { type: "dateTimeField" });
    return Object.entries(USUAL_MAX).map(([unit, max]): [string, number] => [fold(words.of(unit) ?? unit), max]);
  }).sort(([a], [b]) => b.length - a.length);
  return maxByWord.find(([word]) => fold(name).startsWith(word))?.[1] ?? 0;
}

const maxOf = (view: View | undefined): number => (view ? (view.facts?.max ?? maxByName(view.name)) : 0);
const isHalf = (view: View): boolean => (view.facts?.min ?? 1) === 1 && maxOf(view) === 2;
const minOf = (view: View | undefined): number => view?.facts?.min ?? 1;

/** Undefined unless these are the parts of a date, of a time or of both, and nothing else. */
export function datePartsOf(views: readonly View[]): DateParts | undefined {
  const [minute, second] = views.filter((view) => maxOf(view) === 59);
  const half = minute && views.find(isHalf);
  const hour = minute && views.slice(0, views.indexOf(minute)).findLast((view) => view !== half);
  const rest = views.filter((view) => ![hour, minute, second, half].includes(view));
  // A field that is limited to one month has narrower ranges, of which the month's is a single number.
  const width = (view: View): number => (view.facts?.min === maxOf(view) && maxOf(view) <= 12 ? 0 : maxOf(view));
  const [month, ...longer] = rest.toSorted((a, b) => width(a) - width(b));
  const [year, day] = longer.toReversed();
  // Only a field that is limited to certain years has fewer than twelve months.
  const hasMonths = maxOf(month) - minOf(month) === 11 || (minOf(year) >= 1000 && maxOf(month) > 0);
  const hasDays = !day || (minOf(day) >= 1 && maxOf(day) >= 1 && maxOf(day) <= 31);
  const isDate = [2, 3].includes(rest.length) && maxOf(year) >= 1000 && maxOf(month) <= 12 && hasMonths && hasDays;
  const isTime = maxOf(hour) > 0 && maxOf(hour) <= 24;
  const isWhole = (rest.length === 0 || isDate) && (!minute || isTime) && (isDate || isTime);
  return isWhole ? { year, month, day, hour, minute, second, half } : undefined;
}

/** Undefined while it is empty. */
export function isAfternoon({ value = "" }: View): boolean | undefined {
  return /[\p{L}12]/u.test(value) ? AFTERNOON.test(value) : undefined;
}

/** The number that this part gives for January. Scripts count months from 0. */
export function monthBase({ facts }: View): number {
  return facts?.min === 0 && facts.max === 11 ? 0 : 1;
}

function numberIn(unit: Unit, parts: DateParts): number | undefined {
  const { value = "" } = parts[unit] as View;
  if (!/^\d+$/.test(value)) return undefined;
  if (unit === "month") return Number(value) + 1 - monthBase(parts.month as View);
  if (unit !== "hour" || !parts.half) return Number(value);
  const afternoon = isAfternoon(parts.half);
  return afternoon === undefined ? undefined : (Number(value) % 12) + (afternoon ? 12 : 0);
}

/** The format of these parts, and their value in it. A part that is not filled in shows as in the format. */
function writtenOut(parts: DateParts): { format: string; value: string } {
  const places = Object.entries(PLACES).filter(([unit]) => parts[unit as Unit]);
  const filled = places.map(([unit, place]) =>
    place.replace(
      /\w+/,
      (letters) =>
        numberIn(unit as Unit, parts)
          ?.toString()
          .padStart(letters.length, "0") ?? letters,
    ),
  );
  const [format, value] = [places.map(([, place]) => place), filled].map((texts) => texts.join("").trim());
  return { format: format as string, value: value === format ? "" : (value as string) };
}

/** What differs in the view of a group that holds these children, if it is a field for a date or a time. */
export function asDateField(children: readonly View[]): Partial<View> | undefined {
  if (!children.some(({ role }) => role === "spinbutton")) return undefined;
  const pieces = children.filter(({ role }) => role === "spinbutton" || role === "textbox");
  const parts = pieces.length > 1 && datePartsOf(pieces);
  if (!parts) return undefined;
  const { format, value } = writtenOut(parts);
  const others = children.filter(
    (child) => !pieces.includes(child) && !(child.role === "text" && child.name.length < 3),
  );
  return {
    role: "textbox",
    value,
    facts: { format },
    actions: ["set_value"],
    editable: true,
    children: others,
    pieces,
  };
}
