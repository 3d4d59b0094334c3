/**
 * Date pickers and month calendars. Their messages set a date without a word to the program, which then goes on with
 * the old one. So the last step is a key or a click.
 */
import koffi from "koffi";
import { DeskError } from "../../../streams/errors.js";
import { focusNear } from "../../win32/focus.js";
import { words } from "../../win32/hwnd.js";
import { tell } from "../messages.js";
import { unsupported } from "../tree.js";
import { C } from "./declarations.js";
import type { Control, Item } from "./item.js";
import { findRun, insideOf } from "./probe.js";
import { type Remote, withRemote } from "./remote.js";
import { textOf } from "./simple.js";

const MEMBERS = { YYYY: "wYear", MM: "wMonth", DD: "wDay", hh: "wHour", mm: "wMinute", ss: "wSecond" } as const;
const LETTERS = /YYYY|MM|DD|hh|mm|ss/g;
const DATE = "YYYY-MM-DD";
const TIME = /\d\d?:\d\d(:\d\d)?/;
/** A picker has no more parts than this, with its weekday and its check box. */
const MAX_FIELDS = 9;
/** No day of a calendar is smaller. */
const DAY_PX = 10;

type Time = Record<(typeof MEMBERS)[keyof typeof MEMBERS], number>;

const memberFor = (letters: string): keyof Time => MEMBERS[letters as keyof typeof MEMBERS];

function written(format: string, time: Time | undefined): string {
  return time ? format.replace(LETTERS, (letters) => `${time[memberFor(letters)]}`.padStart(letters.length, "0")) : "";
}

/** `time`, with the parts that the format has taken from `value`. */
function amended(time: Time, format: string, value: string): Time {
  if (value.replace(/\d/g, "0") !== format.replace(/\w/g, "0")) {
    throw new DeskError("invalid", `This control takes its value as ${format}.`, { delivered: "no" });
  }
  const parts = [...format.matchAll(LETTERS)].map(({ 0: letters, index }) => [
    memberFor(letters),
    Number(value.slice(index, index + letters.length)),
  ]);
  return { ...time, ...Object.fromEntries(parts) };
}

/** Room for the two times of a range. Both start out as `time`. */
function bytesOf(time?: Time): Buffer {
  const bytes = Buffer.alloc(koffi.sizeof("SYSTEMTIME"));
  if (time) koffi.encode(bytes, "SYSTEMTIME", time);
  return Buffer.concat([bytes, bytes]);
}

function outOfRange(value: string): DeskError {
  return new DeskError("invalid", `This control does not offer ${value}. Pass another value.`, { delivered: "no" });
}

/** Runs work that changes the control, and refuses if its process is closed to us. */
async function changing(control: Control, value: string, work: (remote: Remote) => Promise<void>): Promise<void> {
  if ((await withRemote(control, work)) === null) throw unsupported({ kind: "set_value", value });
}

/** A program may give a picker any format, and only its text tells of that. */
function formatOf(style: number, shown: string): string {
  const [time, seconds] = TIME.exec(shown) ?? [];
  if (!time) return (style & C.DTS_TIMEFORMAT) === C.DTS_TIMEFORMAT ? "hh:mm:ss" : DATE;
  return `${/\d/.test(shown.replace(time, "")) ? `${DATE} ` : ""}hh:mm${seconds ? ":ss" : ""}`;
}

/** Undefined while its check box is clear. */
async function pickedIn(remote: Remote): Promise<Time | undefined> {
  const bytes = bytesOf();
  const isValid = (await remote.exchange(C.DTM_GETSYSTEMTIME, 0, bytes)) === C.GDT_VALID;
  const time: Time = koffi.decode(bytes, "SYSTEMTIME");
  return isValid && time.wYear > 0 ? time : undefined;
}

/** Steps one part away and back again, which the program hears of. A part may be at its end, or take another along. */
async function announce(control: Control, holds: () => Promise<boolean>, put: () => Promise<void>): Promise<boolean> {
  const press = async (key: number): Promise<void> => {
    for (const message of [C.WM_KEYDOWN, C.WM_KEYUP]) await tell(control.turn, control.hwnd, message, key, 1);
  };
  for (let field = 0; field < MAX_FIELDS; field++) {
    for (const [away, back] of [
      [C.VK_UP, C.VK_DOWN],
      [C.VK_DOWN, C.VK_UP],
    ] as const) {
      await press(away);
      if (await holds()) continue;
      await press(back);
      if (await holds()) return true;
      await put();
    }
    await press(C.VK_RIGHT);
  }
  return false;
}

async function pick(control: Control, remote: Remote, format: string, value: string): Promise<void> {
  const { turn, hwnd } = control;
  const now = new Date();
  const today = { wYear: now.getFullYear(), wMonth: now.getMonth() + 1, wDay: now.getDate() };
  const goal = amended((await pickedIn(remote)) ?? { ...today, wHour: 0, wMinute: 0, wSecond: 0 }, format, value);
  const whole = `${DATE} hh:mm:ss`;
  const put = (): Promise<void> => remote.tell(C.DTM_SETSYSTEMTIME, C.GDT_VALID, bytesOf(goal));
  const holds = async (): Promise<boolean> => written(whole, await pickedIn(remote)) === written(whole, goal);
  await put();
  if (!(await holds())) throw outOfRange(value);
  // It takes keys only while it believes that it has the focus.
  const pretends = focusNear(hwnd) !== hwnd;
  if (pretends) await tell(turn, hwnd, C.WM_SETFOCUS);
  const isTold = await announce(control, holds, put);
  if (pretends) await tell(turn, hwnd, C.WM_KILLFOCUS);
  if (isTold) return;
  const message = `The control shows ${value}, but takes no keys, so its program may not know. Click it, and use press.`;
  throw new DeskError("unverified", message, { delivered: "yes" });
}

export async function readDatePicker(control: Control): Promise<Item> {
  const { turn, hwnd, style, label } = control;
  const format = formatOf(style, (await textOf(turn, hwnd)).text ?? "");
  const time = await withRemote(control, pickedIn);
  return {
    role: "textbox",
    name: label,
    ...(time !== null && { text: written(format, time) }),
    facts: { format },
    editable: true,
    does: { set_value: (value) => changing(control, value, (remote) => pick(control, remote, format, value)) },
    parts: [],
  };
}

/** The first and the last day that are selected. */
async function selectedIn({ style }: Control, remote: Remote): Promise<[Time, Time]> {
  const [bytes, isRange] = [bytesOf(), style & C.MCS_MULTISELECT];
  await remote.exchange(isRange ? C.MCM_GETSELRANGE : C.MCM_GETCURSEL, 0, bytes);
  return [koffi.decode(bytes, "SYSTEMTIME"), koffi.decode(bytes, isRange ? bytes.length / 2 : 0, "SYSTEMTIME")];
}

async function clickDay(control: Control, remote: Remote, value: string): Promise<void> {
  const { turn, hwnd, style } = control;
  const [before] = await selectedIn(control, remote);
  const goal = amended(before, DATE, value);
  const put = (time: Time): Promise<void> =>
    remote.tell(style & C.MCS_MULTISELECT ? C.MCM_SETSELRANGE : C.MCM_SETCURSEL, 0, bytesOf(time));
  // That brings its month into view.
  await put(goal);
  const isOffered = written(DATE, (await selectedIn(control, remote))[0]) === value;
  const cbSize = remote.sizeBefore("MCHITTESTINFO", "rc");
  const day =
    isOffered &&
    (await findRun(insideOf(hwnd), DAY_PX, async (pt) => {
      const hit = await remote.ask<{ uHit: number; st: Time }>(C.MCM_HITTEST, 0, "MCHITTESTINFO", { cbSize, pt });
      return hit?.uHit === C.MCHT_CALENDARDATE && written(DATE, hit.st) === value;
    }));
  if (!day) {
    await put(before);
    throw isOffered ? unsupported({ kind: "set_value", value }) : outOfRange(value);
  }
  // A click on the day that is selected already is no change.
  await put({ ...goal, wDay: goal.wDay > 1 ? goal.wDay - 1 : 2 });
  await tell(turn, hwnd, C.WM_LBUTTONDOWN, C.MK_LBUTTON, words(day.left, day.top));
  await tell(turn, hwnd, C.WM_LBUTTONUP, 0, words(day.left, day.top));
}

export async function readCalendar(control: Control): Promise<Item> {
  const ends = await withRemote(control, (remote) => selectedIn(control, remote));
  return {
    role: "group",
    name: control.label,
    clue: "calendar",
    ...(ends && { text: [...new Set(ends.map((time) => written(DATE, time)))].join("/") }),
    facts: { format: DATE },
    does: { set_value: (value) => changing(control, value, (remote) => clickDay(control, remote, value)) },
    parts: [],
  };
}
