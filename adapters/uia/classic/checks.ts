/** The check boxes in the rows of list views and tree views. */
import type { Rect } from "../../../streams/model.js";
import { clientToScreen } from "../hwnd.js";
import { C } from "./declarations.js";
import { type Control, edgesIn, type Part } from "./item.js";
import { findRun } from "./probe.js";
import { withRemote } from "./remote.js";

/** A box lies no further left of its row's text, with the row's icon between them. */
const REACH_PX = 96;
const STEP_PX = 3;
const MARKS = { clear: 1, checked: 2 };
const STATE_IMAGE_SHIFT = 12;

/** How one kind of view is asked where a row's text is, and what lies at a point. */
export interface Asking {
  rect: [message: number, w: number, rect: Buffer];
  hitTest: number;
  /** The flags for the box, and for all parts of a row. */
  onBox: number;
  onRow: number;
}

/** The state of a row whose box has been clicked. */
export const toggled = (state: number): number =>
  (markOf(state) === MARKS.checked ? MARKS.clear : MARKS.checked) << STATE_IMAGE_SHIFT;

const markOf = (state: number): number => (state & C.LVIS_STATEIMAGEMASK) >> STATE_IMAGE_SHIFT;

function placeOfBox(control: Control, { rect, hitTest, onBox, onRow }: Asking): Promise<Rect | null> {
  return withRemote(control, async (remote) => {
    if (!(await remote.exchange(...rect))) return null;
    const { left, top, bottom } = edgesIn(rect[2]);
    const middle = (top + bottom) >> 1;
    const line = { left: Math.max(0, left - REACH_PX), top: middle, right: left, bottom: middle + 1 };
    const run = await findRun(line, STEP_PX, async ({ x, y }) => {
      // The structs of both views start with the point and the flags.
      const head = Int32Array.of(x, y, 0, 0, 0, 0, 0, 0);
      await remote.exchange(hitTest, 0, Buffer.from(head.buffer));
      return ((head[2] as number) & onRow) === onBox;
    });
    return run ? clientToScreen(control.hwnd, { ...run, top, bottom }) : null;
  });
}

/** The box of a row, if it has one. The row's name is only its caption, so that this name still means the row. */
export function boxOf(control: Control, row: Part, state: number, toggle: () => unknown, asking: () => Asking): Part[] {
  if (markOf(state) === 0) return [];
  return [
    {
      key: `${row.key}.box`,
      role: "checkbox",
      name: "",
      caption: row.name,
      states: {
        checked: markOf(state) === MARKS.checked,
        mixed: markOf(state) > MARKS.checked,
        offscreen: row.states?.offscreen,
      },
      does: { toggle, scroll_into_view: row.does?.scroll_into_view },
      place: () => placeOfBox(control, asking()),
    },
  ];
}
