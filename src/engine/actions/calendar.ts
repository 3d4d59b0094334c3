/** `set_value` with a date, on a calendar or on what opens one: pages to the month, and clicks the day. */

import { DeskError, hasCode } from "../../../streams/errors.js";
import type { Freshness } from "../../../streams/mirror/mirror.js";
import type { View } from "../../../streams/mirror/view.js";
import type { NodeId } from "../../../streams/ports.js";
import { fold } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import { spotOf } from "../input/aim.js";
import { clickSpot } from "../input/mouse.js";
import { operate } from "../input/operate.js";
import type { Delivery } from "../pipeline/delivery.js";
import type { Verification } from "../pipeline/plan.js";
import { elementLabel, elementLine } from "../render/lines.js";
import type { Found } from "../windows/look.js";
import { checkMoment, type Moment } from "./moment.js";
import { type Month, monthNumber, monthsIn, pagerOf, showsDay } from "./months.js";
import { approach, type Gear } from "./stepping.js";
import { allBelow, around, awaited, guardNext, latest, OUTCOME_WAIT_MS, shownWith, type Working } from "./widget.js";

const OPEN_WAIT_MS = 2500;
/** How many elements may lie between a calendar or its button and the field that it fills. */
const FIELD_REACH = 4;
/** How many elements after the last day may be the button that confirms it. */
const CONFIRM_REACH = 36;
const CONFIRM = /^(ok|apply|done|set|select)$/;

interface Calendar {
  shown: Found[];
  views: View[];
  months: Month[];
}

/** The nodes that hold a calendar's title and all its days. */
interface Anchors {
  mirror?: Found["mirror"];
  title?: NodeId;
  days?: NodeId;
}

function anchorsOf({ shown, months }: Calendar): Anchors | undefined {
  const [first, last] = [months[0], months.at(-1)];
  if (!first || !last) return undefined;
  const { mirror, view: title } = shown[first.title] as Found;
  const [above = [], aboveLast = []] = [first.days[0], last.days.at(-1)].map(
    (day) => day && mirror.tree?.ancestors(day.id),
  );
  return { mirror, title: title.id, days: above.find((node) => aboveLast.includes(node))?.id };
}

const nameOfMonth = (number: number): string =>
  `${Math.floor(number / 12)}-${String((number % 12) + 1).padStart(2, "0")}`;

/** One day on its way into one calendar. */
class Picker {
  /** The refs of what was there before the calendar was opened, such as other calendars. */
  private earlier = new Set<string>();
  /** Where the calendar began among the window's elements, if it was open already. Paging may replace all of it. */
  private place?: number;
  private calendar: Calendar = { shown: [], views: [], months: [] };
  private anchors: Anchors = {};
  /** The buttons that page have ignored their own operation, which is faster than aiming at them. */
  private needsPointer = false;
  private readonly goal: number;
  private readonly fields: Found[];

  constructor(
    private readonly call: LookingCall,
    private readonly target: Found,
    private readonly date: Moment,
  ) {
    this.goal = monthNumber(date);
    const near = target.view.value === undefined ? [...around(target, FIELD_REACH).values()] : [];
    const fields = near.filter(({ role }) => role === "textbox" || role === "combobox");
    this.fields = [target.view, ...fields].map((view) => ({ ...target, view }));
  }

  async pick(delivery: Delivery): Promise<void> {
    await this.open(delivery);
    const read = async (isThere: (now: number) => boolean): Promise<number> =>
      awaited(this.call, (freshness) => this.nearestMonth(freshness), isThere, OUTCOME_WAIT_MS);
    const hasYears = pagerOf(this.calendar.views, this.calendar.months, true, true) !== undefined;
    const small: Gear[] = [
      (times) => this.page(delivery, times, false),
      (times) => {
        this.needsPointer = true;
        return this.page(delivery, times, false);
      },
    ];
    const big: Gear = (times) => this.page(delivery, times, true);
    await approach({ read, small, big: hasYears ? big : undefined, burst: 1 }, this.goal);
    await this.reread("days");
    const reached = await read((now) => !Number.isNaN(now));
    const day = this.day();
    if (!day) {
      const state = Number.isNaN(reached) ? "has closed" : `shows ${nameOfMonth(reached)}, and pages no nearer`;
      const message = `The calendar ${state}. No day was picked. Pass a date that it offers, or page it with click.`;
      throw new DeskError("not_found", message);
    }
    if (day.states.includes("disabled")) {
      throw new DeskError(
        "disabled",
        `The calendar doesn't offer ${elementLabel(day)}, and is still open. Pass another date.`,
      );
    }
    await this.click(delivery, day);
    if (this.earlier.size > 0) await this.confirm(delivery);
  }

  async verify(): Promise<Verification> {
    const isField = this.target.view.value !== undefined;
    const isTaken = async (): Promise<boolean> => {
      if (await this.isInField()) return true;
      await this.look();
      const day = this.day();
      const cell = this.calendar.views.find(({ children }) => day && children.includes(day));
      return (
        !isField && [day, cell].some((view) => view?.states.some((each) => ["selected", "checked"].includes(each)))
      );
    };
    if (await awaited(this.call, isTaken, Boolean, OUTCOME_WAIT_MS)) return "verified";
    const now = await latest(this.call, this.target);
    if (!isField || !now) return "not_performed";
    const message = `The day was clicked, but the field is ${elementLine(now)}. The calendar may not offer it: look at it.`;
    throw new DeskError("unverified", message);
  }

  private async isInField(): Promise<boolean> {
    for (const field of this.fields) {
      const now = await latest(this.call, field);
      // Another field may have held that date all along.
      const counts = field === this.fields[0] || now?.value !== field.view.value;
      if (now && counts && showsDay(now.value ?? now.name, this.date)) return true;
    }
    return false;
  }

  private async look(freshness?: Freshness): Promise<Month[]> {
    const shown = await shownWith(this.call, this.target, freshness);
    const views = shown.map(({ view }) => view);
    const months = monthsIn(views).filter(
      ({ days, end }) => !this.earlier.has(days[0]?.ref ?? "") && end >= (this.place ?? 0),
    );
    // The months of one calendar follow each other.
    const end = months.findIndex(({ number }, index) => number !== (months[0] as Month).number + index);
    this.calendar = { shown, views, months: end < 0 ? months : months.slice(0, end) };
    this.anchors = anchorsOf(this.calendar) ?? this.anchors;
    return this.calendar.months;
  }

  private async open(delivery: Delivery): Promise<void> {
    const { view } = this.target;
    await this.look();
    const { views } = this.calendar;
    const all = monthsIn(views);
    const inside = new Set(allBelow(view).map(({ ref }) => ref));
    const own = all.find(({ days }) => inside.has(days[0]?.ref ?? ""));
    if (own) {
      this.place = views.indexOf(own.days[0] as View);
      return void (await this.look());
    }
    // A field opens its calendar as it takes the focus.
    const isOpen = view.states.includes("expanded") || (view.holdsFocus && view.value !== undefined);
    if (isOpen && all.length > 0) return;
    this.earlier = new Set(views.map(({ ref }) => ref));
    await clickSpot(delivery, spotOf(this.target));
    const look = (freshness: Freshness): Promise<Month[]> => this.look(freshness);
    if ((await awaited(this.call, look, ({ length }) => length > 0, OPEN_WAIT_MS)).length > 0) return;
    const message = `${elementLabel(view)} was clicked, but opened no calendar whose month can be read. Call map to see what it did.`;
    throw new DeskError("not_found", message);
  }

  private async nearestMonth(freshness: Freshness): Promise<number> {
    await this.reread(this.calendar.months.length > 0 ? "title" : "days");
    const numbers = (await this.look(freshness)).map(({ number }) => number);
    return numbers.length === 0
      ? Number.NaN
      : Math.max(numbers[0] as number, Math.min(this.goal, ...numbers.slice(-1)));
  }

  /** A calendar that writes another month into the same elements may raise no event for them. */
  private async reread(part: "title" | "days"): Promise<void> {
    const { mirror, title, days } = this.anchors;
    const id = part === "title" ? title : days;
    if (id !== undefined) await mirror?.reread(id, this.call.signal, part === "days" || undefined);
  }

  private day(): View | undefined {
    return this.calendar.months.find(({ number }) => number === this.goal)?.days[(this.date.day as number) - 1];
  }

  private async page(delivery: Delivery, times: number, byYear: boolean): Promise<void> {
    const view = pagerOf(this.calendar.views, this.calendar.months, times > 0, byYear);
    if (!view || view.states.includes("disabled")) return;
    if (this.needsPointer) return this.click(delivery, view);
    await guardNext(delivery, this.target);
    await operate(delivery, this.foundOf(view), { kind: "invoke" }).catch((error) => {
      if (!hasCode(error, "unsupported")) throw error;
    });
  }

  private foundOf(view: View): Found {
    return this.calendar.shown.find((each) => each.view === view) as Found;
  }

  /** Some calendars give the day to their field only when a button says so. */
  private async confirm(delivery: Delivery): Promise<void> {
    if (await awaited(this.call, () => this.isInField(), Boolean)) return;
    const last = (await this.look()).at(-1);
    const after = last ? this.calendar.views.slice(last.end, last.end + CONFIRM_REACH) : [];
    const isNew = ({ ref }: View): boolean => !this.earlier.has(ref);
    const button = after.find((view) => view.role === "button" && CONFIRM.test(fold(view.name)) && isNew(view));
    if (button) await this.click(delivery, button);
  }

  private async click(delivery: Delivery, view: View): Promise<void> {
    await guardNext(delivery, this.target);
    await clickSpot(delivery, spotOf(this.foundOf(view)));
  }
}

export function planCalendar(call: LookingCall, target: Found, date: Moment): Working {
  if (date.day === undefined || date.hour !== undefined) {
    throw new DeskError("invalid", "A calendar takes a day as YYYY-MM-DD, such as 2027-03-09.");
  }
  checkMoment(date);
  const picker = new Picker(call, target, date);
  return { foreground: (delivery) => picker.pick(delivery), verify: () => picker.verify() };
}
