/** What the pointer looks like, and which lock keys are on. */
import type { LockKey } from "../../streams/ports.js";
import type { CursorShape } from "../../streams/system.js";
import type { Connection } from "./connection.js";
import { Layout } from "./layout.js";

const CAPS_LOCK = 2;

/** The names that themes and the cursor font have besides CSS's. */
const NAMES: Record<CursorShape, string> = {
  default: "left_ptr arrow top_left_arrow",
  text: "xterm ibeam",
  wait: "watch",
  progress: "left_ptr_watch half-busy",
  crosshair: "cross tcross",
  help: "question_arrow whats_this left_ptr_help",
  pointer: "hand hand1 hand2 pointing_hand",
  move: "fleur size_all all-scroll",
  "not-allowed": "crossed_circle forbidden circle no-drop",
  up: "up_arrow up-arrow sb_up_arrow center_ptr",
  "ns-resize": "sb_v_double_arrow size_ver top_side bottom_side n-resize s-resize row-resize",
  "ew-resize": "sb_h_double_arrow size_hor left_side right_side e-resize w-resize col-resize",
  "nesw-resize": "size_bdiag top_right_corner bottom_left_corner ne-resize sw-resize",
  "nwse-resize": "size_fdiag top_left_corner bottom_right_corner nw-resize se-resize",
};

export async function cursorShape(x: Connection): Promise<CursorShape | null> {
  const fixes = await x.extension("fixes");
  const { cursorName } = await x.call<{ cursorName: string }>((done) => fixes.GetCursorImageAndName(done));
  const shapes = Object.keys(NAMES) as CursorShape[];
  return shapes.find((shape) => [shape, ...NAMES[shape].split(" ")].includes(cursorName)) ?? null;
}

/** Most layouts give Scroll Lock no state. */
export async function locks(x: Connection): Promise<Partial<Record<LockKey, boolean>>> {
  const { state, numLock } = await Layout.read(x);
  return { CapsLock: (state.lockedMods & CAPS_LOCK) !== 0, NumLock: (state.lockedMods & numLock) !== 0 };
}
