/** Controls are child windows on Windows, and elements of the mirror elsewhere. */

import type { Point } from "../../../../../streams/model.js";
import type { Alteration, ControlInfo, Details, Question } from "../../../../../streams/ports/controls.js";
import type { Button, WindowInfo } from "../../../../../streams/ports.js";
import type { Call } from "../../../../engine/call/call.js";
import type { Stroke } from "../../../../engine/input/strokes.js";
import type { Action } from "../../../../engine/pipeline/action.js";
import type { Draft } from "../define.js";

export interface Control extends ControlInfo {
  /** A description's CLASS matches this as well as the class name. */
  role?: string;
}

export interface PlacedControl {
  window: WindowInfo;
  control: Control;
}

export interface Click {
  button: Button;
  count: number;
  /** From the control's top left corner. What is absent is its middle. */
  offset: Partial<Point>;
}

export interface Driver {
  list(call: Call, window: WindowInfo, details: Details): Promise<Control[]>;
  ask(call: Call, placed: PlacedControl, question: Question): Promise<string | number>;
  alter(action: Action, placed: PlacedControl, alteration: Alteration): Promise<Draft>;
  click(action: Action, placed: PlacedControl, click: Click): Promise<Draft>;
  /** Without a control, to whatever has the window's focus. */
  send(action: Action, to: Partial<PlacedControl> & Pick<PlacedControl, "window">, strokes: Stroke[]): Promise<Draft>;
}
