/** The types of the tools' arguments, and AutoIt's ways with sizes, names and buffers. */

import { z } from "zod";
import { DeskError } from "../../../../streams/errors.js";
import type { Rect } from "../../../../streams/model.js";
import { quote } from "../../../../streams/text.js";
import { nearest } from "../../../base/values/nearest.js";

export const MAX_BUFFER = 65_536;

export const int = z.int32();
export const string = z.string().max(65_535);
export const button = z.enum(["left", "right", "middle"]).default("left").describe("Default left.");
export const clicks = z.int().min(1).max(100).describe("How many.");
export const timeout = z.int().min(1).max(25).default(10).describe("Seconds. Default 10.");
export const bufSize = z.int().min(2).max(MAX_BUFFER).default(MAX_BUFFER).describe("Longer text is an error.");
export const sendMode = int.default(0).describe("0 reads ^!+# and {KEYS}; 1 sends the text as it is.");
export const windowArguments = {
  title: string.describe("The title's start, or a description such as [CLASS:Notepad]. Empty: the active window."),
  text: string.optional().describe("Text that the window must hold."),
};

/** The DLL's buffer ends in a NUL, and a text that fills the rest can't be told from a cut one. */
export function fitting(text: string, size: number): string {
  if (text.length < size - 1) return text;
  const cure = size < MAX_BUFFER ? "Raise bufSize." : "Page through it with the core toolset's read or clipboard.";
  throw new DeskError("invalid", `The text is too long for a bufSize of ${size}. ${cure}`);
}

export function position({ x, y, width, height }: Rect): string {
  return `position: Left=${x}, Top=${y}, Width=${width}, Height=${height}`;
}

export const NOWHERE = position({ x: 0, y: 0, width: 0, height: 0 });

/** AutoIt leaves a size alone that is absent or negative. */
export function resized(old: Rect, { x, y, width = -1, height = -1 }: Pick<Rect, "x" | "y"> & Partial<Rect>): Rect {
  return { x, y, width: width < 0 ? old.width : width, height: height < 0 ? old.height : height };
}

/** `at` counts from 0, and the message from 1. It never quotes the text, which may be a password. */
export function syntaxError(what: string, at: number, problem: string): DeskError {
  return new DeskError("invalid", `At position ${at + 1} of the ${what}: ${problem}`, { data: { position: at + 1 } });
}

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** The name that was given, in any letter case. */
export function nameAmong<Name extends string>(names: Name[], given: string, what: string): Name {
  const name = names.find((each) => sameName(each, given.trim()));
  if (name) return name;
  const guess = nearest(given.slice(0, 60), names);
  throw new DeskError("invalid", `There is no ${what} ${quote(given, 60)}. The nearest is ${guess}.`);
}
