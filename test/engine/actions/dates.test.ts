/** Reading a caller's date, and the months of a calendar. */
import { describe, expect, it } from "vitest";
import { checkMoment, parseMoment } from "../../../src/engine/actions/moment.js";
import { monthIn, monthNumber, monthsIn, pagerOf, showsDay } from "../../../src/engine/actions/months.js";
import { LANGUAGES } from "../../../streams/mirror/dates.js";
import type { View } from "../../../streams/mirror/view.js";
import type { Role } from "../../../streams/model.js";

describe("a date or time", () => {
  it.each([
    ["2027-03-09", { year: 2027, month: 3, day: 9 }],
    ["2027-03", { year: 2027, month: 3 }],
    ["2027-03-09T14:30:05", { year: 2027, month: 3, day: 9, hour: 14, minute: 30, second: 5 }],
    ["2027-03-09 2:30 PM", { year: 2027, month: 3, day: 9, hour: 14, minute: 30 }],
    ["12:05 a.m.", { hour: 0, minute: 5 }],
    ["12pm", { hour: 12, minute: 0 }],
  ])("may be %s", (text, moment) => expect(parseMoment(text)).toEqual(moment));

  it.each(["", "14", "03/09/2027", "09-03-27", "2027-03 14:30", "14:30 PM", "2027-03-09T14:30Z"])("is not %j", (text) =>
    expect(parseMoment(text)).toBeUndefined(),
  );

  it("must exist", () => {
    const check = (text: string) => () => checkMoment(parseMoment(text) ?? {});
    for (const text of ["2027-02-29", "1900-02-29", "2027-13", "2027-04-31", "0000-01-01", "24:00", "10:60"])
      expect(check(text), text).toThrow("doesn't exist");
    for (const text of ["2028-02-29", "2000-02-29", "23:59:59"]) expect(check(text), text).not.toThrow();
  });
});

describe("a calendar", () => {
  const view = (role: Role, name: string, value?: string): View => ({
    ...{ ref: name, id: name, role, name, value, states: [], children: [] },
    ...{ actions: role === "text" ? [] : ["invoke"], editable: false, multiline: false, holdsFocus: false },
  });
  const days = (from: number, to: number, label = String) =>
    Array.from({ length: to - from + 1 }, (_, at) => view("cell", label(from + at)));
  const march = monthNumber({ year: 2027, month: 3 });

  it.each(LANGUAGES)("has its months known in %s", (language) => {
    for (let month = 1; month <= 12; month++) {
      const options = { month: "long", year: "numeric", calendar: "gregory" } as const;
      const title = new Date(2027, month - 1, 15).toLocaleDateString(language, options);
      expect(monthIn(title), title).toBe(month);
    }
  });

  it("leaves out the days of the months around, and the numbers of weeks", () => {
    const own = days(1, 31);
    const grid = [...own.slice(0, 7), view("cell", "8"), ...own.slice(7, 14), view("cell", "9"), ...own.slice(14)];
    const [month, ...others] = monthsIn([view("text", "März 2027"), ...days(22, 28), ...grid, ...days(1, 11)]);
    expect([month?.number, month?.days.length, others]).toEqual([march, 31, []]);
    expect(month?.days.every((day, at) => day === own[at])).toBe(true);
  });

  it("takes the month from boxes, from the days' own labels, and not from a weekday", () => {
    const boxes = [view("combobox", "", "Mar"), view("combobox", "", "2027")];
    const labelled = [...days(27, 28, (day) => `February ${day}, 2027`), ...days(1, 31, (day) => `March ${day}, 2027`)];
    const spanish = [view("text", "abril"), view("text", "2027"), view("text", "mar"), ...days(1, 30)];
    const numbers = [[...boxes, ...days(1, 31)], labelled, spanish].map((views) => monthsIn(views)[0]?.number);
    expect(numbers).toEqual([march, march, march + 1]);
    expect(monthsIn(days(1, 31))).toEqual([]);
  });

  it("tells the buttons for months from those for years, and from the form's", () => {
    const [back, on] = [
      ["«", "‹"],
      ["›", "»"],
    ].map((names) => names.map((name) => view("button", name)));
    const views = [...(back ?? []), view("text", "March 2027"), ...(on ?? []), ...days(1, 31), view("button", "Next")];
    const pager = (isOn: boolean, byYear: boolean) => pagerOf(views, monthsIn(views), isOn, byYear)?.name;
    expect([pager(false, true), pager(false, false), pager(true, false), pager(true, true)]).toEqual([
      "«",
      "‹",
      "›",
      "»",
    ]);
  });

  it("pages by nothing that belongs to the page around it", () => {
    const back = (...before: View[]) => {
      const views = [...before, view("text", "March 2027"), view("button", "Next"), ...days(1, 31)];
      return pagerOf(views, monthsIn(views), false, false)?.name;
    };
    const others = [
      view("link", "Back"),
      ...["Preview", "Previous step", "Back to list", "上传"].map((name) => view("button", name)),
    ];
    expect(others.flatMap((each) => back(each) ?? [])).toEqual([]);
    const pagers = ["Back", "Prev", "Go to previous month", "Mois précédent", "Vorheriger Monat", "上个月"];
    expect(pagers.map((name) => back(view("button", name)))).toEqual(pagers);
  });

  it("finds the day in a field's text, and says where the order leaves a doubt", () => {
    const shows = (...texts: string[]) =>
      new Set(texts.map((text) => showsDay(text, { year: 2027, month: 3, day: 9 })));
    expect(shows("2027-03-09", "9 mars 2027", "Tuesday, March 9th, 2027", "2027年3月9日")).toEqual(new Set(["yes"]));
    expect(shows("03/09/2027", "09/03/2027", "9.3.27")).toEqual(new Set(["maybe"]));
    expect(shows("", "2027-09-03", "03/04/2027", "9 April 2027", "9.3.2026", "2027年9月3日")).toEqual(new Set(["no"]));
    expect(showsDay("28.3.2027", { year: 2027, month: 3, day: 28 })).toBe("yes");
  });
});
