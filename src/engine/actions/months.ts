/** Recognises the months that a calendar shows, by their days and their titles. */

import { LANGUAGES } from "../../../streams/mirror/dates.js";
import { isActionable, type View } from "../../../streams/mirror/view.js";
import type { Role } from "../../../streams/model.js";
import { fold } from "../../../streams/text.js";
import type { Moment } from "./moment.js";

/** How many elements may lie between a month's title and its first day, and between the title and a button that pages. */
const TITLE_REACH = 40;
const PAGER_REACH = 6;
const SHORTEST_MONTH = 28;
const NO_DAYS: ReadonlySet<Role> = new Set(["row", "rowheader", "columnheader", "heading", "table"]);

/** Beside a day or a year, many languages decline the month's name. */
const FORMS: Intl.DateTimeFormatOptions[] = [
  { month: "long" },
  { month: "long", year: "numeric" },
  { month: "long", day: "numeric" },
  { month: "short" },
];

const words = (list: string): RegExp => new RegExp(fold(list), "u");
const BACK = words(
  "^[<‹«←◀◄]+$|prev(?!iew)|\\bback\\b|\\bleft\\b|earlier|\\blast\\b|zurück|vorig|vorher|précéd|anterior|föreg|forrige|edell|poprzed|předch|előző|önceki|предыд|^<?пред$|попередн|назад|前[のへ月年]|^前$|上[一个個]*[月年]|이전",
);
const ON = words(
  "^[>›»→▶►]+$|next|forward|\\bright\\b|later|weiter|nächst|\\bvor\\b|suiv|siguiente|próxim|seguinte|successiv|prossim|volgende|nästa|næste|neste|seuraav|następ|další|következő|sonraki|след|наступн|вперед|次[のへ月年]|^次$|翌|下[一个個]*[月年]|다음",
);
/** A button that is called just so may belong to the page around the calendar. */
const EVERYDAY = words("^(back|forward|last|left|right|later|earlier|zurück|weiter|назад|вперед)$");
const YEARLY = words("^(<<|>>|«|»)$|year|jahr|année|\\ban+o\\b|jaar|\\bår\\b|\\brok|год|年|년|double");

export interface Month {
  /** Counted from January of the year 0. */
  number: number;
  /** Its own days, from the first on. */
  days: View[];
  /** Where its title and its last day are among the views. */
  title: number;
  end: number;
}

export const monthNumber = ({ year = 0, month = 1 }: Moment): number => year * 12 + month - 1;

let monthNames: { pattern: RegExp; month: number; isShort: boolean }[] | undefined;

/** The longest come first, since the name of November holds that of January in Chinese. */
function namesOfMonths(): NonNullable<typeof monthNames> {
  const names = new Map<string, { month: number; isShort: boolean }>();
  for (const form of FORMS) {
    for (const language of LANGUAGES) {
      const format = new Intl.DateTimeFormat(language, { ...form, calendar: "gregory", timeZone: "UTC" });
      for (let month = 1; month <= 12; month++) {
        const date = Date.UTC(2001, month - 1, 15);
        const isAlone = !form.day && !form.year;
        const text = isAlone
          ? format.format(date)
          : format.formatToParts(date).find(({ type }) => type === "month")?.value;
        const name = fold(text ?? "").replace(/\.$/, "");
        if (/\p{L}/u.test(name) && !names.has(name)) names.set(name, { month, isShort: form.month === "short" });
      }
    }
  }
  const patternOf = (name: string): RegExp =>
    new RegExp(/\p{sc=Han}/u.test(name) ? name : `(?<!\\p{L})${name.replaceAll(".", "\\.")}(?!\\p{L})`, "u");
  return [...names]
    .sort(([a], [b]) => b.length - a.length)
    .map(([name, rest]) => ({ pattern: patternOf(name), ...rest }));
}

/** The month that a text names, from 1. Without a year beside it, a short name may be a weekday's. */
export function monthIn(text: string): number | undefined {
  monthNames ??= namesOfMonths();
  const folded = fold(text);
  const mayBeShort = yearIn(text) !== undefined || /^\p{Lu}\p{Ll}{2}$/u.test(text);
  return monthNames.find(({ pattern, isShort }) => (mayBeShort || !isShort) && pattern.test(folded))?.month;
}

function yearIn(text: string): number | undefined {
  return Number(/(?<!\d)[12]\d{3}(?!\d)/.exec(text)?.[0]) || undefined;
}

/** The day that an element stands for, whether it is called "9" or "Tuesday, March 9th, 2027". */
function dayOf({ role, name, value }: View): number | undefined {
  if (NO_DAYS.has(role) || value !== undefined) return undefined;
  return Number(/(?<!\d)\d\d?(?!\d|\s*[月월])/.exec(name)?.[0]) || undefined;
}

/** The indexes of each run of days from 1 on. The days of the neighbouring months are outside it. */
function runsIn(views: readonly View[]): number[][] {
  const cells = views.flatMap((view, at) => {
    const day = dayOf(view);
    return day ? [{ day, at }] : [];
  });
  const runs: number[][] = [];
  let [run, strays]: [number[], number] = [[], 0];
  for (const { day, at } of cells) {
    // Of two in a row, the first is the day's cell or a week's number.
    if (day === run.length && strays === 0) run[day - 1] = at;
    else if (day === run.length + 1 && day > 1 && strays <= 1) [run[day - 1], strays] = [at, 0];
    else if (day === 1) {
      [run, strays] = [[at], 0];
      runs.push(run);
    } else if (!views[at]?.children.some((child) => dayOf(child) === day)) strays++;
  }
  return runs.filter(({ length }) => length >= SHORTEST_MONTH);
}

/** A title is one text, or a month and a year that are chosen apart. */
function titleOf(views: readonly View[], first: number): Pick<Month, "number" | "title"> | undefined {
  const above = views
    .slice(Math.max(0, first - TITLE_REACH), first)
    .map((view, index, { length }) => ({ view, text: view.value ?? view.name, at: first - length + index }))
    .filter(({ view }) => !["row", "columnheader"].includes(view.role) || yearIn(view.name))
    .filter(({ view }) => !(dayOf(view) && yearIn(view.name)) && !(view.role === "row" && view.children.length > 3))
    .reverse();
  const own = views[first]?.name ?? "";
  const named = above.find(({ text }) => monthIn(text) && yearIn(text)) ?? above.find(({ text }) => monthIn(text));
  const month = monthIn(own) ?? monthIn(named?.text ?? "");
  const year = [own, named?.text ?? "", ...above.map(({ text }) => text)].map(yearIn).find(Boolean);
  return month && year ? { number: monthNumber({ year, month }), title: named?.at ?? first } : undefined;
}

/** Whether a month's days are among them, with a title or without. */
export function hasDays(views: readonly View[]): boolean {
  return runsIn(views).length > 0;
}

/** `views` are in reading order. */
export function monthsIn(views: readonly View[]): Month[] {
  return runsIn(views).flatMap((run) => {
    const title = titleOf(views, run[0] as number);
    return title ? [{ ...title, days: run.map((at) => views[at] as View), end: run.at(-1) as number }] : [];
  });
}

let unitNames: string[] | undefined;

/** A name of several words must be about months or years, as "Back to the list" and "Next step" are not. */
function mayPage({ name }: View): boolean {
  const text = fold(name);
  if ((text.match(/\p{L}+/gu) ?? []).length < 2) return true;
  unitNames ??= LANGUAGES.flatMap((language) => {
    const names = new Intl.DisplayNames(language, { type: "dateTimeField" });
    return ["month", "year"].map((unit) => fold(names.of(unit) ?? unit));
  });
  const isUnit = (word: string): boolean =>
    (unitNames as string[]).some((unit) => (unit.length > 3 ? word.startsWith(unit) : word === unit));
  return text.split(/\P{L}+/u).some(isUnit) || /arrow|chevron/.test(text) || monthIn(name) !== undefined;
}

/** The button next to a title that pages on or back, by a month or by a year. */
export function pagerOf(views: readonly View[], months: Month[], isOn: boolean, byYear: boolean): View | undefined {
  const distance = (at: number): number => Math.min(...months.map(({ title }) => Math.abs(title - at)));
  const near = views
    .map((view, at) => ({ view, at }))
    .filter(({ view, at }) => distance(at) <= PAGER_REACH && isActionable(view) && view.value === undefined)
    .sort((a, b) => distance(a.at) - distance(b.at))
    .map(({ view }) => ({ view, text: fold(view.name || (view.hint ?? "")) }))
    .filter(({ view }) => mayPage(view) && !view.children.some(isActionable));
  const [own, opposite] = isOn ? [ON, BACK] : [BACK, ON];
  const hasPartner = ({ role }: View): boolean =>
    near.some(({ view, text }) => view.role === role && opposite.test(text) && /\p{L}/u.test(text));
  const pagers = near.filter(({ view, text }) => own.test(text) && (!EVERYDAY.test(text) || hasPartner(view)));
  const yearly = pagers.find(({ text }) => YEARLY.test(text));
  // Where « is the only arrow, it goes by months.
  const monthly = pagers.find(({ text }) => !YEARLY.test(text)) ?? yearly;
  return byYear ? (yearly === monthly ? undefined : yearly?.view) : monthly?.view;
}

/** Whether a text gives this day, in whatever language. `maybe`: it reads as another day too, as 03/09/2027 does. */
export function showsDay(text: string, { year = 0, month = 0, day = 0 }: Moment): "yes" | "maybe" | "no" {
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const has = (...run: number[]): boolean =>
    numbers.some((_, at) => run.every((each, by) => numbers[at + by] === each));
  const years = [year, year % 100];
  const named = /\d\s*[月월]/.test(text) ? undefined : monthIn(text);
  if (named === month && years.some((each) => has(day, each) || has(each, day))) return "yes";
  if (has(year, month, day)) return "yes";
  const isOne = years.some((each) => has(day, month, each) || has(month, day, each)) || has(year % 100, month, day);
  if (!isOne) return "no";
  return day === month || day > 12 ? "yes" : "maybe";
}
