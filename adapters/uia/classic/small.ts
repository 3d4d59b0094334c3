/** The small common controls: links, up-down arrows, and the fields for an IP address and for a shortcut. */
import type { Rect } from "../../../streams/model.js";
import { captionOf, clientToScreen, rectOf } from "../hwnd.js";
import { send, tell } from "../messages.js";
import { unsupported } from "../tree.js";
import { C, native } from "./declarations.js";
import { type Control, type Item, onlyByPointer, type Part } from "./item.js";
import { findRun, insideOf } from "./probe.js";
import { withRemote } from "./remote.js";

const LINK = /<a(?:\s[^>]*)?>(.*?)<\/a>/gis;
/** No line of text is lower than twice this. */
const LETTER_PX = 5;
const KEY_NAME_CHARS = 64;

async function placeOfLink(control: Control, link: number): Promise<Rect | null> {
  const run = await withRemote(control, (remote) =>
    findRun(insideOf(control.hwnd), LETTER_PX, async ({ x, y }) => {
      // An LHITTESTINFO is thousands of bytes long. It starts with the point, a mask and the link's number.
      const head = Int32Array.of(x, y, 0, -1);
      return (await remote.exchange(C.LM_HITTEST, 0, Buffer.from(head.buffer))) !== 0 && head[3] === link;
    }),
  );
  return run ? clientToScreen(control.hwnd, { ...run, bottom: run.top + LETTER_PX }) : null;
}

/** Its text has the links in it as HTML has them. */
export function readLinks(control: Control): Item {
  const text = captionOf(control.hwnd);
  const parts = [...text.matchAll(LINK)].map(
    ([, name = ""], link): Part => ({
      key: `${link}`,
      role: "link",
      name,
      does: { invoke: onlyByPointer },
      place: () => placeOfLink(control, link),
    }),
  );
  const isAllLinks = text.replace(LINK, "").trim() === "";
  return { role: "text", name: isAllLinks ? "" : text.replace(LINK, "$1"), parts };
}

/** Its number is in the field beside it. Many a program ignores its position, and listens for the arrows. */
export function readUpDown({ hwnd, style }: Control): Item {
  const isFlat = style & C.UDS_HORZ;
  const half = (at: number): Rect | null => {
    const whole = rectOf(hwnd);
    if (!whole) return null;
    const [width, height] = [whole.width >> 1, whole.height >> 1];
    return isFlat ? { ...whole, x: whole.x + at * width, width } : { ...whole, y: whole.y + at * height, height };
  };
  const parts = (isFlat ? ["left", "right"] : ["up", "down"]).map(
    (key, at): Part => ({
      key,
      role: "button",
      name: "",
      clue: key,
      does: { invoke: onlyByPointer },
      place: () => half(at),
    }),
  );
  return { role: "group", name: "", parts };
}

export async function readAddress(control: Control): Promise<Item> {
  const { turn, hwnd, label } = control;
  const bytes = Buffer.alloc(4);
  const filled = await withRemote(control, (remote) => remote.exchange(C.IPM_GETADDRESS, 0, bytes));
  const set_value = (value: string): Promise<void> => {
    if (value === "") return tell(turn, hwnd, C.IPM_CLEARADDRESS);
    const numbers = /^\d{1,3}(\.\d{1,3}){3}$/.test(value) ? value.split(".").map(Number) : [];
    if (numbers.length === 0 || numbers.some((each) => each > 255)) throw unsupported({ kind: "set_value", value });
    return tell(turn, hwnd, C.IPM_SETADDRESS, 0, Buffer.from(numbers).readUInt32BE());
  };
  return {
    role: "textbox",
    name: label,
    clue: "IP address",
    ...(filled !== null && { text: filled ? bytes.reverse().join(".") : "" }),
    editable: true,
    does: { set_value, insert_text: filled === 0 && set_value },
    parts: [],
  };
}

/** It takes the next shortcut that is pressed in it. */
export async function readHotKey({ turn, hwnd, label }: Control): Promise<Item> {
  const hotKey = await send(turn, hwnd, C.HKM_GETHOTKEY);
  const [key, flags] = [hotKey & 0xff, (hotKey >> 8) & 0xff];
  const held = Object.entries({ Control: C.HOTKEYF_CONTROL, Alt: C.HOTKEYF_ALT, Shift: C.HOTKEYF_SHIFT });
  const scan = native.user32.MapVirtualKeyW(key, C.MAPVK_VK_TO_VSC) | (flags & C.HOTKEYF_EXT ? 0x100 : 0);
  const name = Buffer.alloc(KEY_NAME_CHARS * 2);
  const chars = native.user32.GetKeyNameTextW(scan << 16, name, KEY_NAME_CHARS);
  const keys = [...held.flatMap(([word, flag]) => (flags & flag ? word : [])), name.toString("utf16le", 0, chars * 2)];
  return { role: "textbox", name: label, clue: "shortcut", text: key ? keys.join("+") : "" };
}
