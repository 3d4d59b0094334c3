/** AutoIt's options, and what else it remembers between calls. Each client has its own. */

import { DeskError } from "../../../../streams/errors.js";
import type { Call } from "../../../engine/call/call.js";
import { nameAmong } from "./values.js";

const MAX_DELAY_MS = 25_000;
const delay = (preset: number): Option => ({ preset, min: 0, max: MAX_DELAY_MS });
const mode = (preset: number, min: number, max: number): Option => ({ preset, min, max });

interface Option {
  preset: number;
  min: number;
  max: number;
}

const OPTIONS = {
  MouseClickDelay: delay(10),
  MouseClickDownDelay: delay(10),
  MouseClickDragDelay: delay(250),
  MouseCoordMode: mode(1, 0, 2),
  SendKeyDelay: delay(5),
  SendKeyDownDelay: delay(5),
  WinDetectHiddenText: mode(0, 0, 1),
  WinSearchChildren: mode(0, 0, 1),
  WinTextMatchMode: mode(1, 1, 2),
  WinTitleMatchMode: mode(1, -4, 4),
  WinWaitDelay: delay(250),
  // Kept, but nothing depends on them: no tool reads carets or pixels, and typing is exact under Caps Lock.
  CaretCoordMode: mode(1, 0, 2),
  PixelCoordMode: mode(1, 0, 2),
  SendAttachMode: mode(0, 0, 1),
  SendCapslockMode: mode(1, 0, 1),
};

export type Options = Record<keyof typeof OPTIONS, number>;

interface Memory {
  options: Options;
  /** The window that `[LAST]` means. */
  last?: string;
  /** The window that it asked for in front, which its keys and clicks are then meant for. */
  activated?: string;
}

const NAMES = Object.keys(OPTIONS) as (keyof Options)[];
export const DEFAULTS = Object.fromEntries(NAMES.map((name) => [name, OPTIONS[name].preset])) as Readonly<Options>;
const memories = new WeakMap<AbortSignal, Memory>();

export function memoryOf({ session }: Call): Memory {
  const memory = memories.get(session.ended) ?? { options: { ...DEFAULTS } };
  memories.set(session.ended, memory);
  return memory;
}

export const optionsOf = (call: Call): Options => memoryOf(call).options;

/** Sets an option for this connection, and gives the value that it had before. */
export function setOption(call: Call, option: string, value: number): number {
  const name = nameAmong(NAMES, option, "option");
  const { min, max } = OPTIONS[name];
  if (value < min || value > max || (name === "WinTitleMatchMode" && value === 0)) {
    throw new DeskError("invalid", `${name} takes ${min} to ${max}${min < 0 ? ", but not 0" : ""}.`);
  }
  const options = optionsOf(call);
  const before = options[name];
  options[name] = value;
  return before;
}

/** A job is stopped after 35 s. What would clearly run into that is not begun. */
export function requireInTime(ms: number, cure: string): void {
  if (ms > 30_000) throw new DeskError("invalid", `This would take longer than one action may (30 s). ${cure}`);
}
