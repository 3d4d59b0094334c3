/** Reads the date or time that a caller has written. */

import { DeskError } from "../../../streams/errors.js";
import type { Unit } from "../../../streams/mirror/dates.js";

/** The hour is from 0 to 23. */
export type Moment = Partial<Record<Exclude<Unit, "half">, number>>;

const DATE = /^(\d{4})-(\d\d?)(?:-(\d\d?))?(?:$|[T\s]\s*(?=\d))/i;
const TIME = /^(\d\d?)(?::(\d\d)(?::(\d\d))?)?\s*(?:([ap])\.?m\.?)?$/i;

/** Undefined unless it is ISO 8601 without a zone, with or without AM or PM. It may name a day that doesn't exist. */
export function parseMoment(text: string): Moment | undefined {
  const [date = "", year, month, day] = DATE.exec(text.trim()) ?? [];
  const rest = text.trim().slice(date.length);
  const [, hour, minute, second, half] = TIME.exec(rest) ?? [];
  const isTime = (minute !== undefined && !half) || (half && Number(hour) >= 1 && Number(hour) <= 12);
  if (rest ? !isTime || (date && !day) : !date) return undefined;
  const units = Object.entries({ year, month, day, hour, minute: minute ?? (hour && "0"), second });
  const moment: Moment = Object.fromEntries(units.flatMap(([unit, digits]) => (digits ? [[unit, +digits]] : [])));
  if (half) moment.hour = (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0);
  return moment;
}

/** Throws `invalid` for a day or a time that doesn't exist. */
export function checkMoment(moment: Moment): void {
  const { year = 2000, month = 1 } = moment;
  const days = new Date(Date.UTC(2000 + (year % 400), month, 0)).getUTCDate();
  const ranges = { year: [1, 9999], month: [1, 12], day: [1, days], hour: [0, 23], minute: [0, 59], second: [0, 59] };
  for (const [unit, [min = 0, max = 0]] of Object.entries(ranges)) {
    const number = moment[unit as keyof Moment] ?? min;
    if (number >= min && number <= max) continue;
    throw new DeskError("invalid", `That date or time doesn't exist: its ${unit} must be from ${min} to ${max}.`);
  }
}
