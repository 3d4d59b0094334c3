/** Fills a field for a date or a time, part by part, so that the order and the words of its locale don't matter. */

import { DeskError } from "../../../streams/errors.js";
import { type DateParts, datePartsOf, isAfternoon, monthBase, type Unit } from "../../../streams/mirror/dates.js";
import type { View } from "../../../streams/mirror/view.js";
import type { Key } from "../../../streams/ports.js";
import type { LookingCall } from "../call/call.js";
import { hasFocus, takeFocus } from "../input/focus.js";
import { operate } from "../input/operate.js";
import { byInput } from "../pipeline/background.js";
import type { Delivery } from "../pipeline/delivery.js";
import type { Verification } from "../pipeline/plan.js";
import { elementLabel } from "../render/lines.js";
import { pressKey, typeKeys } from "../typing/keying.js";
import type { Found } from "../windows/look.js";
import { BURST, KEYS, keyGear } from "./gears.js";
import { checkMoment, type Moment, parseMoment } from "./moment.js";
import { numberOf } from "./numbers.js";
import { approach } from "./stepping.js";
import { ALREADY, awaited, becomes, latest, type Working } from "./widget.js";

/** The year comes first, since it and the month decide which days there are. */
const LETTERS = { year: "YYYY", month: "MM", day: "DD", hour: "hh", minute: "mm", second: "ss" } as const;
const UNITS = Object.keys(LETTERS) as (keyof Moment)[];
const EXAMPLE: Moment = { year: 2027, month: 3, day: 9, hour: 14, minute: 30, second: 0 };
/** Some parts lose one digit for each Backspace. */
const MAX_DIGITS = 6;

function inFormat(format: string, moment: Moment): string {
  const fill = (text: string, unit: keyof Moment): string =>
    text.replace(LETTERS[unit], (letters) => String(moment[unit]).padStart(letters.length, "0"));
  return UNITS.reduce(fill, format);
}

/** Throws `invalid` unless the text says just what the field asks for. Seconds may be left out. */
function momentFor(view: View, format: string, text: string): Moment {
  const given = parseMoment(text);
  const moment = { ...given, second: given?.second || (format.includes(LETTERS.second) ? 0 : undefined) };
  if (!given || UNITS.some((unit) => format.includes(LETTERS[unit]) !== (moment[unit] !== undefined))) {
    const doubt = !given && /\d[./-]\d+[./-]\d/.test(text) ? " Written otherwise, day and month can be mistaken." : "";
    const message = `${elementLabel(view)} takes its value as ${format}, such as ${inFormat(format, EXAMPLE)}.${doubt}`;
    throw new DeskError("invalid", message);
  }
  checkMoment(moment);
  return moment;
}

/** The number that a part must show. */
function goalOf(unit: keyof Moment, moment: Moment, parts: DateParts): number {
  const number = moment[unit] as number;
  const part = parts[unit] as View;
  if (unit === "month") return number - 1 + monthBase(part);
  if (unit !== "hour") return number;
  const hours = parts.half ? 12 : 24;
  return number % hours || (part.facts?.min === 1 || (parts.half && part.facts?.max !== 11) ? hours : 0);
}

/** One field while its parts are worked. */
class Filler {
  private takesDigits = true;

  constructor(
    private readonly delivery: Delivery,
    private readonly field: Found,
    private readonly parts: DateParts,
  ) {}

  async fill(moment: Moment): Promise<void> {
    for (const unit of UNITS) if (this.parts[unit]) await this.setNumber(unit, goalOf(unit, moment, this.parts));
    const isRight = (half: View): boolean => isAfternoon(half) === (moment.hour as number) >= 12;
    if (this.parts.half) await this.repeat("half", "Up", 2, isRight);
  }

  async empty(): Promise<void> {
    for (const unit of UNITS)
      if (this.parts[unit]) await this.repeat(unit, "Backspace", MAX_DIGITS, ({ value }) => !/\d/.test(value ?? ""));
    if (this.parts.half) await this.repeat("half", "Backspace", 1, (half) => isAfternoon(half) === undefined);
  }

  async submit(): Promise<void> {
    const first = UNITS.find((unit) => this.parts[unit]);
    await (first ? this.focus(first) : takeFocus(this.delivery, this.field));
    this.delivery.action.markBaseline();
    await pressKey(this.delivery, this.field, "Enter");
  }

  private read(unit: Unit, isThere: (part: View) => boolean = () => true): Promise<View> {
    const look = async (): Promise<View> => {
      const part = (await latest(this.delivery, this.field))?.pieces?.find(({ id }) => id === this.parts[unit]?.id);
      if (part) return part;
      throw new DeskError("stale", `${elementLabel(this.field.view)} left its window. Call map for a current ref.`);
    };
    return awaited(this.delivery, look, isThere);
  }

  private async focus(unit: Unit): Promise<void> {
    const { delivery, field } = this;
    const part = { ...field, view: this.parts[unit] as View };
    const isIn = async (): Promise<true | undefined> =>
      (await this.read(unit)).holdsFocus ? hasFocus(delivery, field) : undefined;
    await takeFocus(delivery, part, isIn);
  }

  private async setNumber(unit: keyof Moment, goal: number): Promise<void> {
    const { delivery, field } = this;
    const read = async (isThere: (now: number) => boolean): Promise<number> =>
      numberOf((await this.read(unit, ({ value }) => isThere(numberOf(value)))).value);
    const before = await this.read(unit);
    if (numberOf(before.value) === goal) return;
    // A part adds digits to those that it got before, until the focus has been elsewhere.
    if (before.holdsFocus) await this.focus(UNITS.find((other) => other !== unit && this.parts[other]) as Unit);
    await this.focus(unit);
    if (this.takesDigits) {
      await typeKeys(delivery, field, String(goal).padStart(LETTERS[unit].length, "0"));
      if ((await read((now) => now === goal)) === goal) return;
      this.takesDigits = false;
      await this.focus(unit);
    }
    await approach({ read, small: [keyGear(delivery, field, KEYS.upright)], burst: BURST }, goal);
  }

  /** Presses a key in a part until it is right, or the key does nothing. */
  private async repeat(unit: Unit, key: Key, most: number, isRight: (part: View) => boolean): Promise<void> {
    let part = await this.read(unit);
    for (let count = 0; count < most && !isRight(part); count++) {
      const { value } = part;
      await this.focus(unit);
      await pressKey(this.delivery, this.field, key);
      part = await this.read(unit, (now) => now.value !== value);
      if (part.value === value) return;
    }
  }
}

export function isDateField({ facts }: View): boolean {
  return facts?.format !== undefined;
}

/** An empty text empties the field, and none leaves it as it is. `submit` presses Enter once the field holds the value. */
export function planDateField(call: LookingCall, field: Found, text: string | undefined, submit = false): Working {
  const { view, mirror } = field;
  const format = view.facts?.format as string;
  const parts = datePartsOf(view.pieces ?? []) ?? {};
  const moment = text?.trim() ? momentFor(view, format, text) : undefined;
  const wanted = moment ? inFormat(format, moment) : "";
  if (text === undefined)
    return submit
      ? byInput(mirror.window, ["key"], (delivery) => new Filler(delivery, field, parts).submit())
      : ALREADY;
  if (view.value === wanted && !submit) return ALREADY;
  if (view.states.includes("readonly") || view.pieces?.every(({ states }) => states.includes("readonly"))) {
    throw new DeskError("disabled", `${elementLabel(view)} is read-only. Do first what lets it be changed.`);
  }
  const verify = (): Promise<Verification> =>
    becomes(call, field, ({ value }) => value === wanted, wanted ? `set to ${wanted}` : "empty");
  // A field that shows no parts takes its value whole.
  const whole = view.pieces
    ? undefined
    : (delivery: Delivery) => operate(delivery, field, { kind: "set_value", value: wanted });
  if (whole && !submit) return { pattern: whole, verify };
  const work = async (delivery: Delivery): Promise<void> => {
    const filler = new Filler(delivery, field, parts);
    await (whole ? whole(delivery) : moment ? filler.fill(moment) : filler.empty());
    if (!submit) return;
    await verify();
    await filler.submit();
  };
  return { ...byInput(mirror.window, ["key"], work), verify: submit ? async () => "verified" : verify };
}
