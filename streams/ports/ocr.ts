import type { Rect } from "../model.js";
import type { Bitmap } from "./capture.js";

export interface TextLine {
  text: string;
  /** The rectangle is in screen pixels. */
  rect: Rect;
  /** How sure the engine is, from 0 to 100. */
  confidence: number;
}

export interface OcrOptions {
  /** Tesseract's codes, such as `eng` or `deu+eng`. */
  lang: string;
  /** Holds the data of languages other than English. */
  folder: string;
  /** Parts of the screen to leave unread. */
  skip: Rect[];
  /** After this long, only lines that were read before are given. */
  ms: number;
}

export interface OcrPage {
  /** The lines are in reading order. */
  lines: TextLine[];
  /** Lines for which the time did not suffice. */
  unread: number;
  /** Letter-like shapes past the most that one picture may have. */
  dropped: number;
}

/** It needs no desktop, and so is no part of a backend. A language without data is `unsupported`. */
export interface Ocr {
  read(bitmap: Bitmap, options: OcrOptions, signal: AbortSignal): Promise<OcrPage>;
}
