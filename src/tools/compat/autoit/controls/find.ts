/** Which control of a window an id, a ClassNN, a text or a description means. */

import { DeskError } from "../../../../../streams/errors.js";
import type { Rect } from "../../../../../streams/model.js";
import type { WindowInfo } from "../../../../../streams/ports.js";
import { quote } from "../../../../../streams/text.js";
import type { Call } from "../../../../engine/call/call.js";
import { type Description, narrow, parseDescription, toHandle, type WindowFacts } from "../description.js";
import { sameName } from "../values.js";
import type { Control, Driver } from "./driver.js";
import { mirrored } from "./mirrored.js";
import { native } from "./native.js";

const CANDIDATES = 24;

type Numbered = Control & { classNN: string };

export function inClient({ client }: WindowInfo, rect: Rect): Rect {
  return { ...rect, x: rect.x - client.x, y: rect.y - client.y };
}

function numbered(controls: Control[]): Numbered[] {
  const counts = new Map<string, number>();
  return controls.map((control) => {
    const count = (counts.get(control.className) ?? 0) + 1;
    counts.set(control.className, count);
    return { ...control, classNN: `${control.className}${count}` };
  });
}

/** `&` marks the letter that Alt reaches a control by, which the person doesn't see as text. */
const withoutMark = (text: string): string => text.replace(/&(.)/gs, "$1");

function pick(controls: Control[], window: WindowInfo, description: Description): Control | undefined {
  const { ID, TEXT, CLASS, CLASSNN, NAME, INSTANCE = 1 } = description;
  const fitting = numbered(controls).filter(
    ({ number, text = "", className, role = className, classNN, name }) =>
      (ID === undefined || number === ID) &&
      (TEXT === undefined || text === TEXT || withoutMark(text) === TEXT || text === withoutMark(TEXT)) &&
      (CLASS === undefined || sameName(className, CLASS) || sameName(role, CLASS)) &&
      (CLASSNN === undefined || sameName(classNN, CLASSNN)) &&
      (NAME === undefined || name === NAME),
  );
  const traits = (each: Control): WindowFacts => ({
    ...each,
    title: each.text ?? "",
    rect: inClient(window, each.rect),
  });
  return narrow(fitting, traits, description)[INSTANCE - 1];
}

/** What a plain name may be, in the order that it is tried. */
function readings(name: string): Description[] {
  const HANDLE = /^(0x[\da-f]+|\d+)$/i.test(name) ? toHandle(name) : undefined;
  return [
    ...(/^-?\d+$/.test(name) ? [{ ID: Number(name) }] : []),
    { CLASSNN: name },
    ...(HANDLE ? [{ HANDLE }] : []),
    { TEXT: name },
  ];
}

/** An empty name means the control with the focus. `placed`: its `rect` is needed. */
export async function requireControl(call: Call, window: WindowInfo, name: string, placed = false): Promise<Control> {
  const driver = driverOf(call);
  if (name === "") {
    const focused = (await driver.list(call, window, { rects: placed })).findLast((control) => control.focused);
    if (focused) return focused;
    throw new DeskError("not_found", `No control has the focus in ${quote(window.title)}, so name one.`);
  }
  const described = parseDescription(name, "control");
  for (const description of described ? [described] : readings(name)) {
    const needs = (...keys: (keyof Description)[]): boolean => keys.some((key) => key in description);
    const controls = await driver.list(call, window, {
      texts: needs("TEXT", "REGEXPTITLE") ? "all" : "captions",
      names: needs("NAME"),
      rects: placed || needs("X", "Y", "W", "H"),
    });
    const found = pick(controls, window, description);
    if (found) return found;
  }
  const shown = numbered(await driver.list(call, window, { texts: "captions" })).filter(({ visible }) => visible);
  const labels = shown.map(({ classNN, text, name: own }) => {
    const label = text || own;
    return `${quote(classNN, 80).slice(1, -1)}${label ? ` ${quote(label, 40)}` : ""}`;
  });
  const more = labels.length > CANDIDATES ? ` and ${labels.length - CANDIDATES} more` : "";
  const has =
    labels.length > 0
      ? `it has ${labels.slice(0, CANDIDATES).join(", ")}${more}`
      : "it has none, so try the core toolset's map";
  throw new DeskError("not_found", `No control matches ${quote(name)} in ${quote(window.title)} (${has}).`);
}

export function hasChildWindows({ desktop }: Call): boolean {
  return desktop.backend.helpers().some(({ ports }) => ports.includes("controls"));
}

export const driverOf = (call: Call): Driver => (hasChildWindows(call) ? native : mirrored);
